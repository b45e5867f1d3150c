// Limp ragdolls in Jolt, at its defaults. Each line of input is a scene, as `benchmarks/heaps.py` describes it.
// The answer is the processor time of each step, and every limb's frame after it.
import { createInterface } from "node:readline";
import initJolt from "jolt-physics";

const Jolt = await initJolt();
const [FIXED, MOVING] = [0, 1];
const vector = (values) => new Jolt.Vec3(...values);
const place = (values) => new Jolt.RVec3(...values);
const rotation = (values) => new Jolt.Quat(...values);

function makeEngine(limbCount) {
  const pairs = new Jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(FIXED, MOVING);
  pairs.EnableCollision(MOVING, MOVING);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [FIXED, MOVING]) layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  const room = Math.ceil(limbCount / 2400); // It aborts with less.
  const settings = Object.assign(new Jolt.JoltSettings(), {
    mMaxWorkerThreads: 0,
    mMaxBodies: limbCount + 1,
    mMaxBodyPairs: room * 65536,
    mMaxContactConstraints: room * 16384,
    mTempAllocatorSize: room * (32 << 20),
    mObjectLayerPairFilter: pairs,
    mBroadPhaseLayerInterface: layers,
    mObjectVsBroadPhaseLayerFilter: new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2),
  });
  return new Jolt.JoltInterface(settings);
}

function addBody(system, shape, frame, layer, prepare) {
  const motion = layer === FIXED ? Jolt.EMotionType_Static : Jolt.EMotionType_Dynamic;
  const settings = new Jolt.BodyCreationSettings(shape, place(frame.slice(0, 3)), rotation(frame.slice(3)), motion, layer);
  prepare(settings);
  const body = system.GetBodyInterface().CreateBody(settings);
  system.GetBodyInterface().AddBody(body.GetID(), Jolt.EActivation_Activate);
  Jolt.destroy(settings);
  return body;
}

function capsuleOf(link) {
  const capsule = new Jolt.CapsuleShapeSettings(link.half_height, link.radius);
  return new Jolt.RotatedTranslatedShapeSettings(vector(link.middle), rotation(link.turn), capsule).Create().Get();
}

function jointOf(link) {
  const [flex, twist, side] = link.half_range;
  return Object.assign(new Jolt.SwingTwistConstraintSettings(), {
    mSpace: Jolt.EConstraintSpace_LocalToBodyCOM,
    mSwingType: Jolt.ESwingType_Pyramid,
    mPosition1: place(link.socket.position),
    mTwistAxis1: vector(link.socket.y),
    mPlaneAxis1: vector(link.socket.x),
    mPosition2: place(link.plug.position),
    mTwistAxis2: vector(link.plug.y),
    mPlaneAxis2: vector(link.plug.x),
    mNormalHalfConeAngle: flex,
    mPlaneHalfConeAngle: side,
    mTwistMinAngle: -twist,
    mTwistMaxAngle: twist,
  });
}

function addRagdolls(system, { links, ragdolls, friction }) {
  const shapes = links.map(capsuleOf);
  const joints = links.map(jointOf);
  const filter = new Jolt.GroupFilterTable(links.length);
  links.forEach((link, index) => link.never_meets.forEach((other) => filter.DisableCollision(index, other)));
  return ragdolls.flatMap((frames, group) => {
    const limbs = links.map((link, index) =>
      addBody(system, shapes[index], frames[index], MOVING, (settings) => {
        settings.mFriction = friction;
        settings.mOverrideMassProperties = Jolt.EOverrideMassProperties_CalculateInertia;
        settings.mMassPropertiesOverride.mMass = link.mass;
        settings.mCollisionGroup = new Jolt.CollisionGroup(filter, group, index);
      }),
    );
    links.forEach(({ parent }, index) => {
      if (parent >= 0) system.AddConstraint(joints[index].Create(limbs[parent], limbs[index]));
    });
    return limbs;
  });
}

function frameOf(body) {
  const [p, q] = [body.GetPosition(), body.GetRotation()];
  return [p.GetX(), p.GetY(), p.GetZ(), q.GetX(), q.GetY(), q.GetZ(), q.GetW()];
}

for await (const line of createInterface({ input: process.stdin })) {
  const scene = JSON.parse(line);
  const engine = makeEngine(scene.ragdolls.length * scene.links.length);
  const system = engine.GetPhysicsSystem();
  addBody(system, new Jolt.BoxShape(vector([200, 1, 200])), [0, -1, 0, 0, 0, 0, 1], FIXED, (settings) => {
    settings.mFriction = scene.friction;
  });
  const limbs = addRagdolls(system, scene);
  system.OptimizeBroadPhase();
  const [seconds, frames] = [[], []];
  for (let step = 0; step < scene.steps; step++) {
    const before = process.cpuUsage();
    engine.Step(1 / 60, 1);
    const { user, system: kernel } = process.cpuUsage(before);
    seconds.push((user + kernel) / 1e6);
    if ((step + 1) % scene.look_every === 0) frames.push(limbs.map(frameOf));
  }
  Jolt.destroy(engine);
  console.log(JSON.stringify({ seconds, frames }));
}
