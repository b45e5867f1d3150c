// Made by `python -m scripts.make_web_types`.

export interface paths {
    "/v1/worlds/{world}/step": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Apply commands, then step */
        post: operations["step"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List worlds */
        get: operations["list_worlds"];
        put?: never;
        /** Create a world */
        post: operations["create_world"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a world */
        get: operations["get_world"];
        put?: never;
        post?: never;
        /** Delete a world and its snapshots */
        delete: operations["delete_world"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/commands": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Apply commands, all or nothing */
        post: operations["apply_commands"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/poses": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read the world pose of every node */
        get: operations["get_poses"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/run": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Step in real time */
        post: operations["run"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stop stepping in real time */
        post: operations["pause"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List nodes */
        get: operations["list_nodes"];
        put?: never;
        /**
         * Create a node
         * @description As a command: `create_node`.
         */
        post: operations["create_node"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read one node */
        get: operations["get_node"];
        put?: never;
        post?: never;
        /**
         * Delete a node and all below it
         * @description As a command: `delete_node`.
         */
        delete: operations["delete_node"];
        options?: never;
        head?: never;
        /**
         * Change a node
         * @description As a command: `update_node`.
         */
        patch: operations["update_node"];
        trace?: never;
    };
    "/v1/worlds/{world}/joints": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List joints */
        get: operations["list_joints"];
        put?: never;
        /**
         * Create a joint
         * @description As a command: `create_joint`.
         */
        post: operations["create_joint"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/joints/{joint}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read one joint */
        get: operations["get_joint"];
        put?: never;
        post?: never;
        /**
         * Delete a joint
         * @description As a command: `delete_joint`.
         */
        delete: operations["delete_joint"];
        options?: never;
        head?: never;
        /**
         * Change a joint
         * @description As a command: `update_joint`.
         */
        patch: operations["update_joint"];
        trace?: never;
    };
    "/v1/worlds/{world}/actors": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List actors */
        get: operations["list_actors"];
        put?: never;
        /**
         * Place an asset
         * @description As a command: `create_actor`.
         */
        post: operations["create_actor"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read one actor */
        get: operations["get_actor"];
        put?: never;
        post?: never;
        /**
         * Delete an actor
         * @description As a command: `delete_actor`.
         */
        delete: operations["delete_actor"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}/authority": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Hand a node over
         * @description As a command: `set_authority`.
         */
        put: operations["set_authority"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}/pose-target": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Set a pose target
         * @description As a command: `set_pose_target`.
         */
        put: operations["set_pose_target"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/pose-targets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Set many pose targets
         * @description As a command: `set_pose_targets`.
         */
        put: operations["set_pose_targets"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}/blend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Fade a body's blend
         * @description As a command: `blend`.
         */
        post: operations["blend_node"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}/impulse": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Apply an impulse
         * @description As a command: `impulse`.
         */
        post: operations["impulse"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}/force": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Apply a force and a torque
         * @description As a command: `force`.
         */
        post: operations["force"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/blast": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Set off a blast
         * @description As a command: `blast`.
         */
        post: operations["blast"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/shoot": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cast a ray, and hit what it meets
         * @description As a command: `shoot`.
         */
        post: operations["shoot"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}/teleport": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Teleport a node
         * @description As a command: `teleport`.
         */
        post: operations["teleport_node"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}/clip": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Play keyframes on a node
         * @description As a command: `set_clip`.
         */
        put: operations["set_clip"];
        post?: never;
        /**
         * Stop a node's keyframes
         * @description As a command: `clear_clip`.
         */
        delete: operations["clear_clip"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}/motion": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Set a motion controller
         * @description As a command: `set_motion`.
         */
        put: operations["set_motion"];
        post?: never;
        /**
         * Remove a motion controller
         * @description As a command: `clear_motion`.
         */
        delete: operations["clear_motion"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}/constraint": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Set a constraint
         * @description As a command: `set_constraint`.
         */
        put: operations["set_constraint"];
        post?: never;
        /**
         * Remove a constraint
         * @description As a command: `clear_constraint`.
         */
        delete: operations["clear_constraint"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/nodes/{node}/network-poses": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send time-stamped poses
         * @description As a command: `network_poses`.
         */
        post: operations["network_poses"];
        /**
         * Drop a node's network poses
         * @description As a command: `clear_network_poses`.
         */
        delete: operations["clear_network_poses"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/play": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Play a clip
         * @description As a command: `play`.
         */
        post: operations["play"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/stop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take a layer away
         * @description As a command: `stop`.
         */
        post: operations["stop"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/ragdoll": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a ragdoll, to edit and send back */
        get: operations["get_ragdoll"];
        /**
         * Give an actor a ragdoll
         * @description As a command: `set_ragdoll`.
         */
        put: operations["set_ragdoll"];
        post?: never;
        /**
         * Remove an actor's ragdoll
         * @description As a command: `delete_ragdoll`.
         */
        delete: operations["delete_ragdoll"];
        options?: never;
        head?: never;
        /**
         * Change fields of an actor's ragdoll
         * @description As a command: `update_ragdoll`.
         */
        patch: operations["update_ragdoll"];
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/blend": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Set the controls of bones
         * @description As a command: `blend`.
         */
        post: operations["blend_actor"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/hit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Hit a character
         * @description As a command: `hit`.
         */
        post: operations["hit"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/fall": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Faint, or fall and protect itself
         * @description As a command: `fall`.
         */
        post: operations["fall"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/get-up": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Get up after a fall
         * @description As a command: `get_up`.
         */
        post: operations["get_up"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/controller": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a controller, to edit and send back */
        get: operations["get_controller"];
        /**
         * Give an actor a controller
         * @description As a command: `set_controller`.
         */
        put: operations["set_controller"];
        post?: never;
        /**
         * Remove an actor's controller
         * @description As a command: `delete_controller`.
         */
        delete: operations["delete_controller"];
        options?: never;
        head?: never;
        /**
         * Change fields of an actor's controller
         * @description As a command: `update_controller`.
         */
        patch: operations["update_controller"];
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/move": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Steer a character
         * @description As a command: `move`.
         */
        post: operations["move"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/jump": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Jump
         * @description As a command: `jump`.
         */
        post: operations["jump"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/teleport": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Teleport a character
         * @description As a command: `teleport`.
         */
        post: operations["teleport_actor"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/springs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Let bones swing
         * @description As a command: `add_spring`.
         */
        post: operations["add_spring"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/actors/{actor}/remove-spring": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Remove springs
         * @description As a command: `remove_spring`.
         */
        post: operations["remove_spring"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/balance": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read characters' centres of mass, supports and next steps */
        get: operations["get_balance"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/raycast": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cast a ray */
        post: operations["raycast"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/raycasts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Cast many rays */
        post: operations["raycasts"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/sphere-cast": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Sweep a sphere */
        post: operations["sphere_cast"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/overlap": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** List what a shape touches */
        post: operations["overlap"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/snapshots": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List snapshots */
        get: operations["list_snapshots"];
        put?: never;
        /** Take a snapshot */
        post: operations["take_snapshot"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Go back to a snapshot */
        post: operations["restore"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/snapshots/{snapshot}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a snapshot */
        get: operations["get_snapshot"];
        put?: never;
        post?: never;
        /** Delete a snapshot */
        delete: operations["delete_snapshot"];
        options?: never;
        head?: never;
        /** Rename a snapshot */
        patch: operations["rename_snapshot"];
        trace?: never;
    };
    "/v1/worlds/{world}/snapshots/{snapshot}/fork": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make a new world from a snapshot */
        post: operations["fork"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/snapshots/{snapshot}/file": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Export a snapshot, with its assets */
        get: operations["export_snapshot"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/snapshots/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Import a file as a snapshot */
        post: operations["import_snapshot"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Import a file as a new world */
        post: operations["import_world"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/recording": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read how much has been recorded */
        get: operations["get_recording"];
        put?: never;
        /**
         * Start recording
         * @description The first frame is the world as it is now, and each step adds one. It replaces a recording that has stopped.
         */
        post: operations["start_recording"];
        /** Drop the recording */
        delete: operations["delete_recording"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/recording/stop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stop recording, and keep the take */
        post: operations["stop_recording"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/worlds/{world}/recording/take": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download what has been recorded
         * @description With `actor`, a .glb is that actor's own file with one animation added. Without, it is the whole scene.
         */
        get: operations["download_take"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/assets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List assets */
        get: operations["list_assets"];
        put?: never;
        /**
         * Upload a .glb, .vrm, .gltf, .fbx, .bvh or .zip
         * @description The body is the file's bytes: `curl --data-binary @character.glb`. The same file gets the same id.
         */
        post: operations["upload_asset"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/assets/{asset}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read an asset's nodes, clips and roles */
        get: operations["get_asset"];
        put?: never;
        post?: never;
        /** Delete an asset that no world has used */
        delete: operations["delete_asset"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/assets/{asset}/pose": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Sample a clip, in the file's own units and axes */
        get: operations["get_asset_pose"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/assets/{asset}/model": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Download it as one .glb that any viewer can show
         * @description Its first nodes are the asset's, by the same indices. A bare skeleton, as from BVH, gets a mesh of capsules.
         */
        get: operations["get_asset_model"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether worlds can be stepped without waiting */
        get: operations["healthz"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Prometheus metrics */
        get: operations["get_metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Actor: {
            id: string;
            asset: string;
            /** @enum {string} */
            state: "animated" | "reacting" | "fallen" | "getting_up";
            clip: string | number | null;
            /** @description Seconds into its clip. */
            time: number;
            height: number;
            /** @description On the floor under its hips. */
            position: number[];
            /** @description Radians about +Y, from +Z toward +X. */
            heading: number;
            has_ragdoll: boolean;
            has_controller: boolean;
            order: components["schemas"]["Order"] | null;
            playback: components["schemas"]["Playback"];
            layers: components["schemas"]["Layer"][];
            mass: number | null;
            warnings: string[];
            bones: components["schemas"]["Bone"][];
            springs: components["schemas"]["Spring"][];
        };
        ActorPage: {
            /** @description The `cursor` of the next page, or null on the last. */
            next: string | null;
            items: components["schemas"]["ActorSummary"][];
        };
        ActorSummary: {
            id: string;
            asset: string;
            /** @enum {string} */
            state: "animated" | "reacting" | "fallen" | "getting_up";
            clip: string | number | null;
            /** @description Seconds into its clip. */
            time: number;
            height: number;
            /** @description On the floor under its hips. */
            position: number[];
            /** @description Radians about +Y, from +Z toward +X. */
            heading: number;
            has_ragdoll: boolean;
            has_controller: boolean;
        };
        /** @description Let bones swing. */
        AddSpringCommand: {
            /** @description A bone's index, role or name. */
            bone: number | string;
            /** @description 0 is limp. By default 0.3 for a chain that hangs, and up to 1.5 for one that stands out. */
            stiffness?: number | null;
            /**
             * @description How soon a swing dies away. From 1 up it does not swing back.
             * @default 0.3
             */
            damping?: number;
            /**
             * @description The share of its speed that the air takes in 1/60 s.
             * @default 0.01
             */
            drag?: number;
            /**
             * @description A factor on the world's gravity.
             * @default 1
             */
            gravity?: number;
            /**
             * @description At 0 the rest pose already allows for its weight. At 1 it droops from there.
             * @default 0
             */
            sag?: number;
            /**
             * @description Radians that each bone may turn from its animated pose.
             * @default 1
             */
            max_angle?: number;
            /** @description Metres that it keeps from colliders. By default each bone's own thickness. */
            radius?: number | null;
            /** @description Spheres and capsules to keep out of. */
            colliders?: components["schemas"]["SpringCollider"][];
            /**
             * @description Keep out of capsules that are fitted to the character.
             * @default true
             */
            collide_body?: boolean;
            /**
             * @description Keep above the level that the character stands on.
             * @default true
             */
            collide_ground?: boolean;
            /** @description A bone whose motion it does not feel, such as the hips. */
            center?: (number | string) | null;
            /** @constant */
            op: "add_spring";
            actor: string;
        };
        Applied: {
            /** @description For each command. */
            results: components["schemas"]["Result"][];
        };
        /** @description A character has stopped at the point that `Actor.move` sent it to. */
        ArrivedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "arrived";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
        };
        Asset: {
            id: string;
            /** @description What it was read from, such as `gltf`, `fbx` or `bvh`. */
            format: string;
            has_mesh: boolean;
            /** @enum {string} */
            up_axis: "x" | "y" | "z" | "-x" | "-y" | "-z";
            /** @description How tall an actor of it stands, in metres. */
            height: number;
            inferred: components["schemas"]["Inferred"];
            /** @description The index of the node that has each role. */
            roles: {
                [key: string]: number;
            };
            /** @description How each role was found. */
            role_sources: {
                [key: string]: "override" | "file" | "name" | "shape";
            };
            /** @description The way that the figure faces, in radians about +Y, from +Z toward +X. */
            heading: number;
            /** @enum {string} */
            facing: "+z" | "+x" | "-z" | "-x";
            warnings: string[];
            clips: components["schemas"]["AssetClip"][];
            nodes: components["schemas"]["AssetNode"][];
        };
        AssetClip: {
            index: number;
            name: string | null;
            /** @description In seconds. */
            duration: number;
        };
        AssetNode: {
            index: number;
            name: string | null;
            parent: number | null;
        };
        AssetPage: {
            /** @description The `cursor` of the next page, or null on the last. */
            next: string | null;
            items: components["schemas"]["AssetSummary"][];
        };
        AssetPose: {
            nodes: components["schemas"]["PosedNode"][];
        };
        AssetSummary: {
            id: string;
            /** @description What it was read from, such as `gltf`, `fbx` or `bvh`. */
            format: string;
            has_mesh: boolean;
            /** @enum {string} */
            up_axis: "x" | "y" | "z" | "-x" | "-y" | "-z";
            /** @description How tall an actor of it stands, in metres. */
            height: number;
            inferred: components["schemas"]["Inferred"];
            /** @description The index of the node that has each role. */
            roles: {
                [key: string]: number;
            };
            /** @description How each role was found. */
            role_sources: {
                [key: string]: "override" | "file" | "name" | "shape";
            };
            /** @description The way that the figure faces, in radians about +Y, from +Z toward +X. */
            heading: number;
            /** @enum {string} */
            facing: "+z" | "+x" | "-z" | "-x";
            warnings: string[];
            clips: components["schemas"]["AssetClip"][];
        };
        /** @description A system's write was dropped, since it does not own the node. It comes once for each node and writer. */
        AuthorityConflictEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "authority_conflict";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /**
             * @description The system that tried to write.
             * @enum {string}
             */
            writer: "manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network";
            /**
             * @description The node's authority.
             * @enum {string}
             */
            owner: "manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network";
        };
        /** @description A hinge or a slider as it is now. */
        AxisJointState: {
            /** @description The id of the joint. */
            id: string;
            /** @description The id of its first node. */
            a: string;
            /** @description The id of its second node, or None for the world. */
            b: string | null;
            /** @description The anchor that it was made with, in metres in world space. */
            anchor: number[] | null;
            /** @description The force that breaks it, in N. */
            break_force: number | null;
            /** @description The torque that breaks it, in N·m. */
            break_torque: number | null;
            /** @description Whether its two bodies still collide. */
            collide: boolean;
            /** @description A hinge's angle in radians, a slider's offset in metres, or else the metres between its two ends. */
            position: number;
            /** @description The force on it in the last step, in N. */
            force: number;
            /** @description The torque on it in the last step, in N·m. */
            torque: number;
            /**
             * @description The kind of joint.
             * @enum {string}
             */
            type: "hinge" | "slider";
            /** @description The unit axis that it was made with, in world space. */
            axis: number[];
            /** @description The lowest and the highest `position`. */
            limits: number[] | null;
            motor: components["schemas"]["Motor"] | null;
        };
        Balance: {
            actor: string;
            /** @description In metres in world space. */
            center_of_mass: number[];
            /** @description The corners, in order, of the area that it is on. None in the air. */
            support: number[][];
            /** @description Those of a controller or a stagger. A clip's are not foreseen. */
            next_steps: components["schemas"]["Footstep"][];
        };
        Balances: {
            step: number;
            time: number;
            actors: components["schemas"]["Balance"][];
        };
        /** @description Holds two bodies together at `anchor`, and lets them turn freely about it. */
        BallJoint: {
            /** @description By default it is generated. */
            id?: string | null;
            /** @description The node of the first body, or a bone of a ragdoll. */
            a: string;
            /** @description The same for the second. Without it, `a` is joined to the world. */
            b?: string | null;
            /** @description In metres in world space. By default the origin of `a`. */
            anchor?: number[] | null;
            /** @description Past this force, in N, it is removed with a `joint_broken` event. */
            break_force?: number | null;
            /** @description Past this torque, in N·m, it is removed with a `joint_broken` event. */
            break_torque?: number | null;
            /**
             * @description Whether the two bodies still collide.
             * @default false
             */
            collide?: boolean;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "ball";
        };
        /** @description A fixed or a ball joint as it is now. */
        BasicJointState: {
            /** @description The id of the joint. */
            id: string;
            /** @description The id of its first node. */
            a: string;
            /** @description The id of its second node, or None for the world. */
            b: string | null;
            /** @description The anchor that it was made with, in metres in world space. */
            anchor: number[] | null;
            /** @description The force that breaks it, in N. */
            break_force: number | null;
            /** @description The torque that breaks it, in N·m. */
            break_torque: number | null;
            /** @description Whether its two bodies still collide. */
            collide: boolean;
            /** @description A hinge's angle in radians, a slider's offset in metres, or else the metres between its two ends. */
            position: number;
            /** @description The force on it in the last step, in N. */
            force: number;
            /** @description The torque on it in the last step, in N·m. */
            torque: number;
            /**
             * @description The kind of joint.
             * @enum {string}
             */
            type: "fixed" | "ball";
        };
        /** @description An outward push on every dynamic body and every character in reach. */
        Blast: {
            /** @description In metres in world space. */
            center: number[];
            /** @description The N·s that a body, or a whole character, gets at the centre. */
            impulse: number;
            /** @description The distance in metres at which the push has faded to nothing. */
            radius: number;
            /**
             * @description The most m/s that anything gains at the centre, however light it is.
             * @default 25
             */
            max_speed?: number;
        };
        /** @description Set off a blast. */
        BlastCommand: {
            /** @description In metres in world space. */
            center: number[];
            /** @description The N·s that a body, or a whole character, gets at the centre. */
            impulse: number;
            /** @description The distance in metres at which the push has faded to nothing. */
            radius: number;
            /**
             * @description The most m/s that anything gains at the centre, however light it is.
             * @default 25
             */
            max_speed?: number;
            /** @constant */
            op: "blast";
        };
        Blend: {
            /** @description The physical share. It sets both weights. */
            physics_weight?: number | null;
            /** @default 0 */
            fade?: number;
            /** @description `dynamic` acts at once, and the others when the fade ends. */
            body_type?: ("static" | "dynamic" | "kinematic-position" | "kinematic-velocity") | null;
        };
        /** @description Set the controls of bones. */
        BlendActorCommand: {
            bone?: (number | string) | null;
            /** @description How much of the simulation shows. */
            physics_weight?: number | null;
            /** @description How hard the joints follow the clip. */
            strength?: number | null;
            /** @description How hard the hips are held to the clip's place. */
            pin?: number | null;
            /** @default 0 */
            fade?: number;
            /** @constant */
            op: "blend";
            actor: string;
        };
        /** @description Fade a body's blend. */
        BlendCommand: {
            /** @description The physical share. It sets both weights. */
            physics_weight?: number | null;
            /** @default 0 */
            fade?: number;
            /** @description `dynamic` acts at once, and the others when the fade ends. */
            body_type?: ("static" | "dynamic" | "kinematic-position" | "kinematic-velocity") | null;
            /** @constant */
            op: "blend";
            node: string;
        };
        /** @description Something keeps a character from going where it is told. It comes once, until it has got going again. */
        BlockedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "blocked";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
            /** @description The id of the node or the actor that is in a controller's way. Otherwise None. */
            by: string | null;
        };
        /** @description A rigid body as it is now. */
        Body: {
            /**
             * @description What moves it: nothing, forces, its node, or the velocity that you set.
             * @enum {string}
             */
            type: "static" | "dynamic" | "kinematic-position" | "kinematic-velocity";
            /** @description Its shapes, up to 100. */
            colliders: components["schemas"]["Collider"][];
            /** @description In kg. */
            mass: number;
            /** @description Of the centre of mass, in m/s in world space. */
            linear_velocity: number[];
            /** @description In rad/s in world space. */
            angular_velocity: number[];
            /** @description How much a blended node shows the body, relative to `animation_weight`. */
            physics_weight: number;
            /** @description How much a blended node shows its pose target, relative to `physics_weight`. */
            animation_weight: number;
            /** @description A spring that pulls it toward its pose target. */
            drive: components["schemas"]["Drive"] | null;
            /** @description Per second: speed falls as exp(-damping × time). */
            linear_damping: number;
            /** @description Per second: spin falls as exp(-damping × time). */
            angular_damping: number;
            /** @description A factor on the world's gravity. */
            gravity_scale: number;
            /** @description The collision groups that it is in: a bit for each of 16. */
            group: number;
            /** @description Two bodies collide if each one's group is in the other's mask. */
            mask: number;
            /** @description It collides with nothing, and reports what enters and leaves it. */
            sensor: boolean;
            /** @description Gives `collision_start` and `collision_end` events. */
            report_contacts: boolean;
            /** @description Sweep the body when it is fast, so that it cannot tunnel. */
            continuous: boolean;
            /** @description Once it rests, leave it out of the solver until something disturbs it. */
            can_sleep: boolean;
            /** @description Where the solver has it, in world space. */
            position: number[];
            rotation: number[];
            sleeping: boolean;
        };
        /** @description A body that a query found. */
        BodyHit: {
            /** @description The id of its node, or `@ground`. */
            node: string;
            /** @description None, since it is no part of a character. */
            actor: null;
            /** @description None. */
            bone: null;
            /** @description None. */
            bone_index: null;
        };
        /** @description A JSON merge patch: what is left out stays, and null removes a part or resets a value. */
        BodyPatch: {
            /** @description What moves it: nothing, forces, its node, or the velocity that you set. */
            type?: ("static" | "dynamic" | "kinematic-position" | "kinematic-velocity") | null;
            /** @description Its shapes, up to 100. */
            colliders?: components["schemas"]["Collider"][] | null;
            /** @description In kg. By default the colliders' volume times their density. */
            mass?: number | null;
            /** @description Of the centre of mass, in m/s in world space. */
            linear_velocity?: number[] | null;
            /** @description In rad/s in world space. */
            angular_velocity?: number[] | null;
            /** @description How much a blended node shows the body, relative to `animation_weight`. */
            physics_weight?: number | null;
            /** @description How much a blended node shows its pose target, relative to `physics_weight`. */
            animation_weight?: number | null;
            /** @description A spring that pulls it toward its pose target. */
            drive?: components["schemas"]["DrivePatch"] | null;
            /** @description Per second: speed falls as exp(-damping × time). */
            linear_damping?: number | null;
            /** @description Per second: spin falls as exp(-damping × time). */
            angular_damping?: number | null;
            /** @description A factor on the world's gravity. */
            gravity_scale?: number | null;
            /** @description The collision groups that it is in: a bit for each of 16. */
            group?: number | null;
            /** @description Two bodies collide if each one's group is in the other's mask. */
            mask?: number | null;
            /** @description It collides with nothing, and reports what enters and leaves it. */
            sensor?: boolean | null;
            /** @description Gives `collision_start` and `collision_end` events. */
            report_contacts?: boolean | null;
            /** @description Sweep the body when it is fast, so that it cannot tunnel. */
            continuous?: boolean | null;
            /** @description Once it rests, leave it out of the solver until something disturbs it. */
            can_sleep?: boolean | null;
        };
        /** @description Where a ray or a swept sphere met a body. */
        BodyRayHit: {
            /** @description The id of its node, or `@ground`. */
            node: string;
            /** @description None, since it is no part of a character. */
            actor: null;
            /** @description None. */
            bone: null;
            /** @description None. */
            bone_index: null;
            /** @description The point on the surface, in metres in world space. */
            point: number[];
            /** @description The surface's unit normal there, in world space. */
            normal: number[];
            /** @description How far the ray, or the sphere's centre, went, in metres. */
            distance: number;
        };
        /** @description All the fields of a rigid body. */
        BodySpec: {
            /**
             * @description What moves it: nothing, forces, its node, or the velocity that you set.
             * @default dynamic
             * @enum {string}
             */
            type?: "static" | "dynamic" | "kinematic-position" | "kinematic-velocity";
            /** @description Its shapes, up to 100. */
            colliders?: components["schemas"]["Collider"][];
            /** @description In kg. By default the colliders' volume times their density. */
            mass?: number | null;
            /** @description Of the centre of mass, in m/s in world space. */
            linear_velocity?: number[];
            /** @description In rad/s in world space. */
            angular_velocity?: number[];
            /**
             * @description How much a blended node shows the body, relative to `animation_weight`.
             * @default 1
             */
            physics_weight?: number;
            /**
             * @description How much a blended node shows its pose target, relative to `physics_weight`.
             * @default 0
             */
            animation_weight?: number;
            /** @description A spring that pulls it toward its pose target. */
            drive?: components["schemas"]["Drive"] | null;
            /**
             * @description Per second: speed falls as exp(-damping × time).
             * @default 0
             */
            linear_damping?: number;
            /**
             * @description Per second: spin falls as exp(-damping × time).
             * @default 0
             */
            angular_damping?: number;
            /**
             * @description A factor on the world's gravity.
             * @default 1
             */
            gravity_scale?: number;
            /**
             * @description The collision groups that it is in: a bit for each of 16.
             * @default 1
             */
            group?: number;
            /**
             * @description Two bodies collide if each one's group is in the other's mask.
             * @default 65535
             */
            mask?: number;
            /**
             * @description It collides with nothing, and reports what enters and leaves it.
             * @default false
             */
            sensor?: boolean;
            /**
             * @description Gives `collision_start` and `collision_end` events.
             * @default false
             */
            report_contacts?: boolean;
            /**
             * @description Sweep the body when it is fast, so that it cannot tunnel.
             * @default true
             */
            continuous?: boolean;
            /**
             * @description Once it rests, leave it out of the solver until something disturbs it.
             * @default true
             */
            can_sleep?: boolean;
        };
        /** @description A body was stopped, since it left the world's bounds or its state was no longer finite. */
        BodyStoppedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "body_stopped";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
        };
        /** @description Its pose is in world space. */
        Bone: {
            position: number[];
            rotation: number[];
            scale: number[];
            index: number;
            node: string;
            name: string | null;
            parent: number | null;
            role: ("hips" | "spine" | "chest" | "head" | "left_upper_arm" | "left_lower_arm" | "left_hand" | "left_upper_leg" | "left_lower_leg" | "left_foot" | "right_upper_arm" | "right_lower_arm" | "right_hand" | "right_upper_leg" | "right_lower_leg" | "right_foot") | null;
            has_body: boolean;
            /** @description If it has a body. */
            physics_weight?: number;
            /** @description If it has a body. */
            strength?: number;
            /** @description If it has a body. */
            pin?: number;
        };
        /** @description For a bone and all below it, or for every bone. What is left out stays. */
        BoneBlend: {
            bone?: (number | string) | null;
            /** @description How much of the simulation shows. */
            physics_weight?: number | null;
            /** @description How hard the joints follow the clip. */
            strength?: number | null;
            /** @description How hard the hips are held to the clip's place. */
            pin?: number | null;
            /** @default 0 */
            fade?: number;
        };
        /** @description A clip of another asset. In Python, `clip_from` can be a path, or in a dict an `Asset`. */
        BorrowedClip: {
            /** @description The asset that has the clip. */
            clip_from: string;
            /** @description By default its first that moves anything. */
            clip?: (number | string) | null;
        };
        /** @description A box around the collider's origin. */
        Box: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "box";
            /** @description The full extent along each axis, in metres. */
            size: number[];
        };
        /** @description A cylinder with round ends, along Y. */
        Capsule: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "capsule";
            /** @description In metres. */
            radius: number;
            /** @description From tip to tip, in metres. */
            height: number;
        };
        Cast: {
            /** @description Null for a miss. */
            hit: components["schemas"]["LimbRayHit"] | components["schemas"]["BodyRayHit"] | null;
        };
        Casts: {
            /** @description For each ray. */
            hits: (components["schemas"]["LimbRayHit"] | components["schemas"]["BodyRayHit"] | null)[];
        };
        /** @description A constraint that bends a chain to reach a goal. Set it on the chain's end. */
        ChainIK: {
            /**
             * @description How much of it shows, over the pose that the node would have without it.
             * @default 1
             */
            weight?: number;
            /**
             * @description Seconds to reach that weight, from 0 or from that of the one before.
             * @default 0
             */
            fade?: number;
            /** @description The node that is the goal. Give this or `point`. */
            source?: string | null;
            /** @description The goal, in metres in world space. */
            point?: number[] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "chain_ik";
            /** @description How many joints above the end it turns. */
            length: number;
        };
        /** @description Stop a node's keyframes. */
        ClearClipCommand: {
            /** @constant */
            op: "clear_clip";
            node: string;
        };
        /** @description Remove a constraint. */
        ClearConstraintCommand: {
            /** @constant */
            op: "clear_constraint";
            node: string;
        };
        /** @description Remove a motion controller. */
        ClearMotionCommand: {
            /** @constant */
            op: "clear_motion";
            node: string;
        };
        /** @description Drop a node's network poses. */
        ClearNetworkPosesCommand: {
            /** @constant */
            op: "clear_network_poses";
            node: string;
        };
        /** @description An actor's clip that does not loop has reached its end. */
        ClipEndedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "clip_ended";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
            /** @description The clip's name, or its index if it has no name. */
            clip: string | number;
            /** @description The layer that it played on, unless that is the base clip. */
            layer?: string;
        };
        /** @description One shape of a body, with its place and its material. The node's scale does not change it. */
        Collider: {
            /** @description Such as a `Box` or a `Sphere`. */
            shape: components["schemas"]["Sphere"] | components["schemas"]["Box"] | components["schemas"]["Capsule"] | components["schemas"]["Cylinder"] | components["schemas"]["ConvexHull"] | components["schemas"]["Mesh"] | components["schemas"]["HeightField"];
            /** @description In metres along the node's axes. */
            position?: number[];
            /** @description Relative to the node, as `[x, y, z, w]`. */
            rotation?: number[];
            /**
             * @description The coefficient of friction. Two combine by product, and the ground's is 1.
             * @default 0.5
             */
            friction?: number;
            /**
             * @description How much it bounces, from 0 to 1. Two combine by product, and the ground's is 1.
             * @default 0
             */
            restitution?: number;
            /**
             * @description In kg/m³.
             * @default 1000
             */
            density?: number;
        };
        /** @description Two bodies have stopped touching. */
        CollisionEndEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "collision_end";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node on the side that has `report_contacts`. */
            a: string;
            /** @description The id of the other node, or `@ground`. */
            b: string;
            /** @description The id of the actor, if either side is a character. If both are, it is that of `a`. */
            actor: string | null;
            /** @description That actor's bone: its role, else its name, else its index. */
            bone: string | number | null;
            /** @description The id of the actor of `b`, if both sides are characters. */
            other_actor: string | null;
            /** @description That actor's bone. */
            other_bone: string | number | null;
            /** @description The impulse along the normal since the pair's last event, in N·s. */
            impulse: number;
        };
        /** @description Two bodies have started to touch. */
        CollisionStartEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "collision_start";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node on the side that has `report_contacts`. */
            a: string;
            /** @description The id of the other node, or `@ground`. */
            b: string;
            /** @description The id of the actor, if either side is a character. If both are, it is that of `a`. */
            actor: string | null;
            /** @description That actor's bone: its role, else its name, else its index. */
            bone: string | number | null;
            /** @description The id of the actor of `b`, if both sides are characters. */
            other_actor: string | null;
            /** @description That actor's bone. */
            other_bone: string | number | null;
            /** @description Where they touch, in metres in world space. */
            point: number[];
            /** @description The unit direction from `b` to `a`, in world space. */
            normal: number[];
            /** @description The impulse along the normal in this first step, in N·s. */
            impulse: number;
        };
        /** @description A character's limb is still pushing on something. It comes every 0.2 s, until the character rests. */
        CollisionStayEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "collision_stay";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node on the side that has `report_contacts`. */
            a: string;
            /** @description The id of the other node, or `@ground`. */
            b: string;
            /** @description The id of the actor, if either side is a character. If both are, it is that of `a`. */
            actor: string | null;
            /** @description That actor's bone: its role, else its name, else its index. */
            bone: string | number | null;
            /** @description The id of the actor of `b`, if both sides are characters. */
            other_actor: string | null;
            /** @description That actor's bone. */
            other_bone: string | number | null;
            /** @description The impulse along the normal since the pair's last event, in N·s. */
            impulse: number;
        };
        Controller: {
            /** @description What it stands, walks and runs with. */
            clips: components["schemas"]["GaitClips"];
            /** @description The highest step that it takes, in metres. */
            step_height: number | null;
            /** @description The steepest slope that it walks on, in radians. */
            max_slope: number;
            /** @description Its fastest turn, in rad/s. */
            turn_speed: number;
            /** @description In m/s², also to stop. */
            acceleration: number;
            /** @description How far it keeps from walls, in metres. */
            radius: number | null;
            /** @description A longer drop is a ragdoll's fall. In metres. */
            fall_height: number | null;
        };
        ControllerPatch: {
            clips?: components["schemas"]["GaitClipsPatch"] | null;
            step_height?: number | null;
            max_slope?: number | null;
            turn_speed?: number | null;
            acceleration?: number | null;
            radius?: number | null;
            fall_height?: number | null;
        };
        /** @description An actor's controller. Whatever is left out is worked out from the rig. */
        ControllerSpec: {
            /** @description What it stands, walks and runs with. */
            clips?: components["schemas"]["GaitClips"];
            /** @description The highest step that it takes, in metres. */
            step_height?: number | null;
            /**
             * @description The steepest slope that it walks on, in radians.
             * @default 0.8
             */
            max_slope?: number;
            /**
             * @description Its fastest turn, in rad/s.
             * @default 6
             */
            turn_speed?: number;
            /**
             * @description In m/s², also to stop.
             * @default 6
             */
            acceleration?: number;
            /** @description How far it keeps from walls, in metres. */
            radius?: number | null;
            /** @description A longer drop is a ragdoll's fall. In metres. */
            fall_height?: number | null;
        };
        /** @description The smallest convex shape that holds some points. */
        ConvexHull: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "convex_hull";
            /** @description 4 to 4,096 points, in metres. They must not lie in one plane. */
            points: number[][];
        };
        /** @description Place an asset. */
        CreateActorCommand: {
            /**
             * @description Otherwise it holds its last pose, with a `clip_ended` event.
             * @default true
             */
            loop?: boolean;
            /**
             * @description Negative plays backward.
             * @default 1
             */
            speed?: number;
            /**
             * @description Seconds of crossfade from what was playing.
             * @default 0
             */
            fade?: number;
            /**
             * @description What carries over from one loop to the next.
             * @default translation
             * @enum {string}
             */
            root_motion?: "none" | "translation" | "full";
            /**
             * @description Where to start in the clip, in seconds.
             * @default 0
             */
            start?: number;
            /** @description Where to end in the clip, in seconds. By default its own end. */
            end?: number | null;
            /** @description Null is the rest pose, or with `clip_from` the first clip that moves anything. */
            clip?: (number | string) | null;
            /** @description The asset that has the clip. By default the actor's own. */
            clip_from?: string | null;
            id?: string | null;
            position?: number[];
            rotation?: number[];
            height?: number | null;
            /** @description `{}` builds one. */
            ragdoll?: components["schemas"]["RagdollSpec"] | null;
            /** @description `{}` lets it be steered. */
            controller?: components["schemas"]["ControllerSpec"] | null;
            /** @description An asset's id, or `mannequin`. */
            asset: string;
            /** @constant */
            op: "create_actor";
        };
        /** @description Create a joint. */
        CreateJointBallCommand: {
            /** @description By default it is generated. */
            id?: string | null;
            /** @description The node of the first body, or a bone of a ragdoll. */
            a: string;
            /** @description The same for the second. Without it, `a` is joined to the world. */
            b?: string | null;
            /** @description In metres in world space. By default the origin of `a`. */
            anchor?: number[] | null;
            /** @description Past this force, in N, it is removed with a `joint_broken` event. */
            break_force?: number | null;
            /** @description Past this torque, in N·m, it is removed with a `joint_broken` event. */
            break_torque?: number | null;
            /**
             * @description Whether the two bodies still collide.
             * @default false
             */
            collide?: boolean;
            /**
             * @default ball
             * @constant
             */
            type: "ball";
            /** @constant */
            op: "create_joint";
        };
        /** @description Create a joint. */
        CreateJointFixedCommand: {
            /** @description By default it is generated. */
            id?: string | null;
            /** @description The node of the first body, or a bone of a ragdoll. */
            a: string;
            /** @description The same for the second. Without it, `a` is joined to the world. */
            b?: string | null;
            /** @description In metres in world space. By default the origin of `a`. */
            anchor?: number[] | null;
            /** @description Past this force, in N, it is removed with a `joint_broken` event. */
            break_force?: number | null;
            /** @description Past this torque, in N·m, it is removed with a `joint_broken` event. */
            break_torque?: number | null;
            /**
             * @description Whether the two bodies still collide.
             * @default false
             */
            collide?: boolean;
            /**
             * @default fixed
             * @constant
             */
            type: "fixed";
            /** @constant */
            op: "create_joint";
        };
        /** @description Create a joint. */
        CreateJointHingeCommand: {
            /** @description By default it is generated. */
            id?: string | null;
            /** @description The node of the first body, or a bone of a ragdoll. */
            a: string;
            /** @description The same for the second. Without it, `a` is joined to the world. */
            b?: string | null;
            /** @description In metres in world space. By default the origin of `a`. */
            anchor?: number[] | null;
            /** @description Past this force, in N, it is removed with a `joint_broken` event. */
            break_force?: number | null;
            /** @description Past this torque, in N·m, it is removed with a `joint_broken` event. */
            break_torque?: number | null;
            /**
             * @description Whether the two bodies still collide.
             * @default false
             */
            collide?: boolean;
            /** @description In world space, as the bodies stand when the joint is made. */
            axis?: number[];
            /** @description `[lower, upper]`: radians for a hinge, and metres for a slider. It starts at 0. */
            limits?: number[] | null;
            /** @description What drives it. */
            motor?: components["schemas"]["Motor"] | null;
            /**
             * @default hinge
             * @constant
             */
            type: "hinge";
            /** @constant */
            op: "create_joint";
        };
        /** @description Create a joint. */
        CreateJointSliderCommand: {
            /** @description By default it is generated. */
            id?: string | null;
            /** @description The node of the first body, or a bone of a ragdoll. */
            a: string;
            /** @description The same for the second. Without it, `a` is joined to the world. */
            b?: string | null;
            /** @description In metres in world space. By default the origin of `a`. */
            anchor?: number[] | null;
            /** @description Past this force, in N, it is removed with a `joint_broken` event. */
            break_force?: number | null;
            /** @description Past this torque, in N·m, it is removed with a `joint_broken` event. */
            break_torque?: number | null;
            /**
             * @description Whether the two bodies still collide.
             * @default false
             */
            collide?: boolean;
            /** @description In world space, as the bodies stand when the joint is made. */
            axis?: number[];
            /** @description `[lower, upper]`: radians for a hinge, and metres for a slider. It starts at 0. */
            limits?: number[] | null;
            /** @description What drives it. */
            motor?: components["schemas"]["Motor"] | null;
            /**
             * @default slider
             * @constant
             */
            type: "slider";
            /** @constant */
            op: "create_joint";
        };
        /** @description Create a joint. */
        CreateJointSpringCommand: {
            /** @description By default it is generated. */
            id?: string | null;
            /** @description The node of the first body, or a bone of a ragdoll. */
            a: string;
            /** @description The same for the second. Without it, `a` is joined to the world. */
            b?: string | null;
            /** @description In metres in world space. By default the origin of `a`. */
            anchor?: number[] | null;
            /** @description Past this force, in N, it is removed with a `joint_broken` event. */
            break_force?: number | null;
            /** @description Past this torque, in N·m, it is removed with a `joint_broken` event. */
            break_torque?: number | null;
            /**
             * @description Whether the two bodies still collide.
             * @default true
             */
            collide?: boolean;
            /**
             * @default spring
             * @constant
             */
            type: "spring";
            /** @description In metres in world space. By default the origin of `b`, or `anchor` if there is no `b`. */
            anchor_b?: number[] | null;
            /** @description In N/m. */
            stiffness: number;
            /**
             * @description In N·s/m.
             * @default 0
             */
            damping?: number;
            /** @description In metres. By default the length that it is made with. */
            rest_length?: number | null;
            /** @constant */
            op: "create_joint";
        };
        /** @description Create a node. */
        CreateNodeCommand: {
            id?: string | null;
            parent?: string | null;
            /**
             * @default manual
             * @enum {string}
             */
            authority?: "manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network";
            transform?: components["schemas"]["TransformSpec"];
            /** @description What it leaves out comes from the transform. */
            pose_target?: components["schemas"]["Pose"] | null;
            body?: components["schemas"]["BodySpec"] | null;
            /** @constant */
            op: "create_node";
        };
        /** @description A cylinder with flat ends, along Y. */
        Cylinder: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "cylinder";
            /** @description In metres. */
            radius: number;
            /** @description From end to end, in metres. */
            height: number;
        };
        /** @description Delete an actor. */
        DeleteActorCommand: {
            /** @constant */
            op: "delete_actor";
            actor: string;
        };
        /** @description Remove an actor's controller. */
        DeleteControllerCommand: {
            /** @constant */
            op: "delete_controller";
            actor: string;
        };
        /** @description Delete a joint. */
        DeleteJointCommand: {
            /** @constant */
            op: "delete_joint";
            joint: string;
        };
        /** @description Delete a node and all below it. */
        DeleteNodeCommand: {
            /** @constant */
            op: "delete_node";
            node: string;
        };
        /** @description Remove an actor's ragdoll. */
        DeleteRagdollCommand: {
            /** @constant */
            op: "delete_ragdoll";
            actor: string;
        };
        Deleted: {
            id: string;
            /** @constant */
            deleted: true;
        };
        /** @description The answer of a command that acts on no one thing. */
        Done: Record<string, never>;
        /** @description A spring that pulls a blended, dynamic body toward its target. It means the same at any mass and step. */
        Drive: {
            /**
             * @description How fast it would oscillate with no damping, in Hz.
             * @default 2
             */
            frequency?: number;
            /**
             * @description At 1 it arrives soonest without overshooting. Below 1 it bounces.
             * @default 1
             */
            damping_ratio?: number;
            /** @description The most force that it applies, in N. */
            max_force?: number | null;
            /** @description The most torque that it applies, in N·m. */
            max_torque?: number | null;
        };
        /** @description A JSON merge patch: what is left out stays, and null removes a part or resets a value. */
        DrivePatch: {
            /** @description How fast it would oscillate with no damping, in Hz. */
            frequency?: number | null;
            /** @description At 1 it arrives soonest without overshooting. Below 1 it bounces. */
            damping_ratio?: number | null;
            /** @description The most force that it applies, in N. */
            max_force?: number | null;
            /** @description The most torque that it applies, in N·m. */
            max_torque?: number | null;
        };
        ErrorMessage: {
            title: string;
            status: number;
            /** @description It is the same in later releases. */
            code: string;
            /** @description The cause and the fix, for people. */
            detail: string;
            /** @description In a batch, the first command that was refused. */
            index?: number;
            /** @description Names that exist, like the one that does not. */
            nearest?: string[];
            /** @description The node that is at fault. */
            node?: string;
            /**
             * @description The authority that forbids it.
             * @enum {string}
             */
            owner?: "manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network";
            /** @description The name of the limit that it is past. */
            limit?: string;
            /** @description That limit's value. */
            maximum?: number;
            /** @description The environment variable that raises it. */
            setting?: string;
            /** @description Where in a text file the fault is. */
            line?: number;
            /** @constant */
            type: "error";
            /** @description Without it, the stream ends. */
            ref?: number | string | null;
        } & {
            [key: string]: unknown;
        };
        /** @description Something that happened in a step. Later releases may add types. */
        Event: components["schemas"]["HitEvent"] | components["schemas"]["SteppedEvent"] | components["schemas"]["TrippedEvent"] | components["schemas"]["SlippedEvent"] | components["schemas"]["RecoveredEvent"] | components["schemas"]["FellEvent"] | components["schemas"]["SettledEvent"] | components["schemas"]["GotUpEvent"] | components["schemas"]["ArrivedEvent"] | components["schemas"]["BlockedEvent"] | components["schemas"]["LandedEvent"] | components["schemas"]["ClipEndedEvent"] | components["schemas"]["KeyframesEndedEvent"] | components["schemas"]["MotionEndedEvent"] | components["schemas"]["AuthorityConflictEvent"] | components["schemas"]["CollisionStartEvent"] | components["schemas"]["CollisionStayEvent"] | components["schemas"]["CollisionEndEvent"] | components["schemas"]["SensorEnterEvent"] | components["schemas"]["SensorExitEvent"] | components["schemas"]["JointBrokenEvent"] | components["schemas"]["BodyStoppedEvent"] | components["schemas"]["ZeroScaleEvent"] | components["schemas"]["TargetUnusedEvent"] | components["schemas"]["TimeDroppedEvent"] | components["schemas"]["RebasedEvent"] | components["schemas"]["ResimulatedEvent"];
        EventsMessage: {
            step: number;
            time: number;
            /** @constant */
            type: "events";
            events: components["schemas"]["Event"][];
        };
        EventsMissedMessage: {
            /** @constant */
            type: "events_missed";
            count: number | null;
        };
        Fall: {
            /**
             * @description A humanoid breaks its fall, and does not faint.
             * @default false
             */
            protect?: boolean;
        };
        /** @description Faint, or fall and protect itself. */
        FallCommand: {
            /**
             * @description A humanoid breaks its fall, and does not faint.
             * @default false
             */
            protect?: boolean;
            /** @constant */
            op: "fall";
            actor: string;
        };
        /** @description A character has started to fall. */
        FellEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "fell";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
        };
        /** @description Welds two bodies together. */
        FixedJoint: {
            /** @description By default it is generated. */
            id?: string | null;
            /** @description The node of the first body, or a bone of a ragdoll. */
            a: string;
            /** @description The same for the second. Without it, `a` is joined to the world. */
            b?: string | null;
            /** @description In metres in world space. By default the origin of `a`. */
            anchor?: number[] | null;
            /** @description Past this force, in N, it is removed with a `joint_broken` event. */
            break_force?: number | null;
            /** @description Past this torque, in N·m, it is removed with a `joint_broken` event. */
            break_torque?: number | null;
            /**
             * @description Whether the two bodies still collide.
             * @default false
             */
            collide?: boolean;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "fixed";
        };
        /** @description A constraint that keeps a node at another node's place. */
        Follow: {
            /**
             * @description How much of it shows, over the pose that the node would have without it.
             * @default 1
             */
            weight?: number;
            /**
             * @description Seconds to reach that weight, from 0 or from that of the one before.
             * @default 0
             */
            fade?: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "follow";
            /** @description The node to follow. */
            source: string;
            /** @description In metres along the source's axes, or the world's if `rotate` is false. */
            offset?: number[];
            /**
             * @description Take the source's rotation too.
             * @default true
             */
            rotate?: boolean;
            /** @description A turn that is added to the source's, as `[x, y, z, w]`. */
            rotation_offset?: number[];
        };
        /** @description A motion controller that follows a centripetal Catmull-Rom spline through `points`, at constant speed. */
        FollowPath: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "path";
            /** @description In metres in world space. */
            points: number[][];
            /** @description In m/s. */
            speed: number;
            /**
             * @description Close the path, and go round for ever.
             * @default false
             */
            loop?: boolean;
            /**
             * @description Face along the path: an actor as its figure faces, and any other node with -Z.
             * @default false
             */
            orient?: boolean;
        };
        /** @description Where a foot that is in the air is to land. It can change its aim on the way. */
        Footstep: {
            /** @description The foot's index in the asset. */
            bone: number;
            /** @description The middle of the sole, in metres in world space. */
            position: number[];
            /** @description Of the toes, in radians about +Y, from +Z toward +X. */
            heading: number;
            /** @description Of the sole, in metres. */
            length: number;
        };
        Force: {
            force?: number[];
            point?: number[] | null;
            torque?: number[];
            /** @description By default one step, or the length of its step request. */
            duration?: number | null;
        };
        /** @description Apply a force and a torque. */
        ForceCommand: {
            force?: number[];
            point?: number[] | null;
            torque?: number[];
            /** @description By default one step, or the length of its step request. */
            duration?: number | null;
            /** @constant */
            op: "force";
            node: string;
        };
        Fork: {
            /** @description Of the new world. */
            id?: string | null;
        };
        FullPose: {
            position: number[];
            rotation: number[];
            scale: number[];
        };
        /** @description Loops, in place or travelling. Any that is left out is the actor's own of that name, or else the mannequin's. */
        GaitClips: {
            /** @description For standing. */
            idle?: (number | string) | components["schemas"]["BorrowedClip"] | null;
            /** @description For going slowly. */
            walk?: (number | string) | components["schemas"]["BorrowedClip"] | null;
            /** @description For going fast. */
            run?: (number | string) | components["schemas"]["BorrowedClip"] | null;
        };
        /** @description A JSON merge patch: what is left out stays, and null removes a part or resets a value. */
        GaitClipsPatch: {
            /** @description For standing. */
            idle?: (number | string) | components["schemas"]["BorrowedClip"] | null;
            /** @description For going slowly. */
            walk?: (number | string) | components["schemas"]["BorrowedClip"] | null;
            /** @description For going fast. */
            run?: (number | string) | components["schemas"]["BorrowedClip"] | null;
        };
        /** @description Clips that start lying on the floor and end standing. If only one is given, it serves for both. */
        GetUpClips: {
            /** @description From lying on its back. */
            face_up?: (number | string) | components["schemas"]["BorrowedClip"] | null;
            /** @description From lying on its front. */
            face_down?: (number | string) | components["schemas"]["BorrowedClip"] | null;
        };
        /** @description A JSON merge patch: what is left out stays, and null removes a part or resets a value. */
        GetUpClipsPatch: {
            /** @description From lying on its back. */
            face_up?: (number | string) | components["schemas"]["BorrowedClip"] | null;
            /** @description From lying on its front. */
            face_down?: (number | string) | components["schemas"]["BorrowedClip"] | null;
        };
        /** @description Get up after a fall. */
        GetUpCommand: {
            /** @constant */
            op: "get_up";
            actor: string;
        };
        /** @description A character has finished getting up. */
        GotUpEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "got_up";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
        };
        Health: {
            /** @constant */
            status: "ok";
        };
        /** @description Terrain, centred on the collider in X and Z. Only for static bodies. */
        HeightField: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "height_field";
            /** @description Metres. Each row runs along X, and the rows follow each other along Z. */
            heights: number[][];
            /** @description The full extent along X and Z, in metres. */
            size: number[];
        };
        /** @description Lets `b` turn against `a`, or `a` against the world, about `axis` through `anchor`. */
        HingeJoint: {
            /** @description By default it is generated. */
            id?: string | null;
            /** @description The node of the first body, or a bone of a ragdoll. */
            a: string;
            /** @description The same for the second. Without it, `a` is joined to the world. */
            b?: string | null;
            /** @description In metres in world space. By default the origin of `a`. */
            anchor?: number[] | null;
            /** @description Past this force, in N, it is removed with a `joint_broken` event. */
            break_force?: number | null;
            /** @description Past this torque, in N·m, it is removed with a `joint_broken` event. */
            break_torque?: number | null;
            /**
             * @description Whether the two bodies still collide.
             * @default false
             */
            collide?: boolean;
            /** @description In world space, as the bodies stand when the joint is made. */
            axis?: number[];
            /** @description `[lower, upper]`: radians for a hinge, and metres for a slider. It starts at 0. */
            limits?: number[] | null;
            /** @description What drives it. */
            motor?: components["schemas"]["Motor"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "hinge";
        };
        Hit: {
            /**
             * @description A bone's index, role or name.
             * @default hips
             */
            bone?: number | string;
            /** @description In N·s. */
            impulse: number[];
            /** @description By default the middle of the bone's body. */
            point?: number[] | null;
        };
        /** @description Hit a character. */
        HitCommand: {
            /**
             * @description A bone's index, role or name.
             * @default hips
             */
            bone?: number | string;
            /** @description In N·s. */
            impulse: number[];
            /** @description By default the middle of the bone's body. */
            point?: number[] | null;
            /** @constant */
            op: "hit";
            actor: string;
        };
        /** @description A character was hit, by `Actor.hit` or by a contact. Its `node` is the bone's. */
        HitEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "hit";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
            /** @description The bone's role, else its name, else its index. `Actor.hit` and `Actor.bone` take it. */
            bone: string | number;
            /** @description The bone's index in the asset. */
            bone_index: number;
            /** @description In N·s, in world space. */
            impulse: number[];
            /** @description Where it landed, in metres in world space. */
            point: number[];
        };
        Impulse: {
            impulse?: number[];
            /** @description By default the centre of mass. */
            point?: number[] | null;
            angular_impulse?: number[];
        };
        /** @description Apply an impulse. */
        ImpulseCommand: {
            impulse?: number[];
            /** @description By default the centre of mass. */
            point?: number[] | null;
            angular_impulse?: number[];
            /** @constant */
            op: "impulse";
            node: string;
        };
        /** @description How a BVH file was read. It is empty for other formats. */
        Inferred: {
            /** @enum {string} */
            up_axis?: "x" | "y" | "z" | "-x" | "-y" | "-z";
            /** @enum {string} */
            position_channels?: "replace" | "add";
            /** @description Null if no usual unit gives it a human's height. */
            unit?: ("m" | "dm" | "cm" | "mm" | "in" | "ft") | null;
            metres_per_unit?: number;
            /** @description On its up axis, in its own units. */
            floor?: number;
        };
        /** @description A joint as it is now. */
        Joint: components["schemas"]["BasicJointState"] | components["schemas"]["AxisJointState"] | components["schemas"]["SpringJointState"];
        /** @description A joint's load passed its `break_force` or `break_torque`, and the joint was removed. */
        JointBrokenEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "joint_broken";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the joint. */
            joint: string;
            /** @description The id of its first node. */
            a: string;
            /** @description The id of its second node, or None for the world. */
            b: string | null;
            /** @description The force on it when it broke, in N. */
            force: number;
            /** @description The torque on it when it broke, in N·m. */
            torque: number;
        };
        JointPage: {
            /** @description The `cursor` of the next page, or null on the last. */
            next: string | null;
            items: components["schemas"]["Joint"][];
        };
        JointPatch: {
            limits?: number[] | null;
            motor?: components["schemas"]["MotorPatch"] | null;
            break_force?: number | null;
            break_torque?: number | null;
            collide?: boolean | null;
            stiffness?: number | null;
            damping?: number | null;
            rest_length?: number | null;
        };
        Jump: {
            /** @description Upward, in m/s. By default enough for 0.3 of its height. */
            speed?: number | null;
        };
        /** @description Jump. */
        JumpCommand: {
            /** @description Upward, in m/s. By default enough for 0.3 of its height. */
            speed?: number | null;
            /** @constant */
            op: "jump";
            actor: string;
        };
        /** @description A pose that is local to the parent. Each part has its own keys: those that give it. */
        Key: {
            /** @description In seconds. */
            time: number;
            /** @description In metres. */
            position?: number[] | null;
            /** @description As `[x, y, z, w]`. */
            rotation?: number[] | null;
            /** @description A factor along each axis. */
            scale?: number[] | null;
        };
        /** @description A clip for one node. A part that no key gives is left alone. */
        Keyframes: {
            /**
             * @description Otherwise it holds its last pose, with a `clip_ended` event.
             * @default true
             */
            loop?: boolean;
            /**
             * @description Negative plays backward.
             * @default 1
             */
            speed?: number;
            /**
             * @description Seconds of crossfade from what was playing.
             * @default 0
             */
            fade?: number;
            /**
             * @description What carries over from one loop to the next.
             * @default none
             * @enum {string}
             */
            root_motion?: "none" | "translation" | "full";
            /**
             * @description Where to start in the clip, in seconds.
             * @default 0
             */
            start?: number;
            /** @description Where to end in the clip, in seconds. By default its own end. */
            end?: number | null;
            /** @description In order of time. */
            keys: components["schemas"]["Key"][];
            /**
             * @description How it goes from one key to the next.
             * @default linear
             * @enum {string}
             */
            interpolation?: "step" | "linear" | "cubic";
        };
        /** @description Keyframes that do not loop have reached their end. Its `type` is that of `ClipEndedEvent`. */
        KeyframesEndedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "clip_ended";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
        };
        /** @description A character with a controller is on its feet again, after a jump or a drop. */
        LandedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "landed";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
            /** @description How fast it came down, in m/s. */
            speed: number;
        };
        Layer: {
            clip: string | number | null;
            clip_from: string | null;
            loop: boolean;
            speed: number;
            /** @enum {string} */
            root_motion: "none" | "translation" | "full";
            start: number;
            end: number | null;
            layer: string;
            mask: number | string | (number | string)[] | null;
            weight: number;
            additive: boolean;
        };
        /** @description A limb of a character that a query found. */
        LimbHit: {
            /** @description The id of its bone's node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
            /** @description The bone's role, else its name, else its index. `Actor.hit` and `Actor.bone` take it. */
            bone: string | number;
            /** @description The bone's index in the asset. */
            bone_index: number;
        };
        /** @description Where a ray or a swept sphere met a limb of a character. */
        LimbRayHit: {
            /** @description The id of its bone's node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
            /** @description The bone's role, else its name, else its index. `Actor.hit` and `Actor.bone` take it. */
            bone: string | number;
            /** @description The bone's index in the asset. */
            bone_index: number;
            /** @description The point on the surface, in metres in world space. */
            point: number[];
            /** @description The surface's unit normal there, in world space. */
            normal: number[];
            /** @description How far the ray, or the sphere's centre, went, in metres. */
            distance: number;
        };
        /** @description A constraint that turns a node toward a goal. A humanoid's head, neck or chest stops at its limit. */
        LookAt: {
            /**
             * @description How much of it shows, over the pose that the node would have without it.
             * @default 1
             */
            weight?: number;
            /**
             * @description Seconds to reach that weight, from 0 or from that of the one before.
             * @default 0
             */
            fade?: number;
            /** @description The node that is the goal. Give this or `point`. */
            source?: string | null;
            /** @description The goal, in metres in world space. */
            point?: number[] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "look_at";
            /** @description The direction in world space that its top stays nearest to. */
            up?: number[];
            /** @description The node's own axis that points at the goal. By default -Z, or the way that a humanoid faces. */
            forward?: number[] | null;
        };
        /** @description Any triangles. Only for static bodies. */
        Mesh: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "mesh";
            /** @description Points, in metres. */
            vertices: number[][];
            /** @description For each triangle, three indices into `vertices`. */
            triangles: number[][];
        };
        /** @description A motion controller has arrived. */
        MotionEndedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "motion_ended";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
        };
        /** @description Drives a hinge or a slider. It runs at `speed` or, given a `target`, goes there at no more than that speed. */
        Motor: {
            /** @description In rad/s for a hinge, and m/s for a slider. */
            speed: number;
            /** @description The position to go to: radians for a hinge, and metres for a slider. */
            target?: number | null;
            /** @description In N·m for a hinge, and N for a slider. By default there is no limit. */
            max_force?: number | null;
        };
        /** @description A JSON merge patch: what is left out stays, and null removes a part or resets a value. */
        MotorPatch: {
            /** @description In rad/s for a hinge, and m/s for a slider. */
            speed?: number | null;
            /** @description The position to go to: radians for a hinge, and metres for a slider. */
            target?: number | null;
            /** @description In N·m for a hinge, and N for a slider. By default there is no limit. */
            max_force?: number | null;
        };
        /** @description An order, which replaces the last one. With neither `velocity` nor `to`, it stops. */
        Move: {
            /** @description In m/s over whatever it stands on. Y is ignored. */
            velocity?: number[] | null;
            /** @description A point to go straight to. Y is ignored. */
            to?: number[] | null;
            /** @description With `to`, in m/s. By default that of its walk. */
            speed?: number | null;
            /** @description A direction, or a heading in radians. By default it faces the way that it goes. */
            face?: number[] | number | null;
        };
        /** @description Steer a character. */
        MoveCommand: {
            /** @description In m/s over whatever it stands on. Y is ignored. */
            velocity?: number[] | null;
            /** @description A point to go straight to. Y is ignored. */
            to?: number[] | null;
            /** @description With `to`, in m/s. By default that of its walk. */
            speed?: number | null;
            /** @description A direction, or a heading in radians. By default it faces the way that it goes. */
            face?: number[] | number | null;
            /** @constant */
            op: "move";
            actor: string;
        };
        /** @description A motion controller that takes a node straight to a place. It ends with a `motion_ended` event. */
        MoveTo: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "move_to";
            /** @description In metres in world space. */
            position: number[];
            /** @description In world space, as `[x, y, z, w]`. By default it does not turn. */
            rotation?: number[] | null;
            /** @description In seconds. */
            duration: number;
            /**
             * @description How its speed changes on the way.
             * @default linear
             * @enum {string}
             */
            easing?: "linear" | "ease_in" | "ease_out" | "ease_in_out";
        };
        /** @description Poses from another machine, and how to play them back. */
        NetworkPoses: {
            /** @description They may come late, twice or out of order. */
            poses?: components["schemas"]["TimedPose"][];
            /** @description Seconds by which playback trails. 0.1 at first, then kept. */
            delay?: number | null;
            /** @description The most seconds to carry on past the last pose. 0.25 at first, then kept. */
            extrapolation?: number | null;
        };
        /** @description Send time-stamped poses. */
        NetworkPosesCommand: {
            /** @description They may come late, twice or out of order. */
            poses?: components["schemas"]["TimedPose"][];
            /** @description Seconds by which playback trails. 0.1 at first, then kept. */
            delay?: number | null;
            /** @description The most seconds to carry on past the last pose. 0.25 at first, then kept. */
            extrapolation?: number | null;
            /** @constant */
            op: "network_poses";
            node: string;
        };
        NewActor: {
            /**
             * @description Otherwise it holds its last pose, with a `clip_ended` event.
             * @default true
             */
            loop?: boolean;
            /**
             * @description Negative plays backward.
             * @default 1
             */
            speed?: number;
            /**
             * @description Seconds of crossfade from what was playing.
             * @default 0
             */
            fade?: number;
            /**
             * @description What carries over from one loop to the next.
             * @default translation
             * @enum {string}
             */
            root_motion?: "none" | "translation" | "full";
            /**
             * @description Where to start in the clip, in seconds.
             * @default 0
             */
            start?: number;
            /** @description Where to end in the clip, in seconds. By default its own end. */
            end?: number | null;
            /** @description Null is the rest pose, or with `clip_from` the first clip that moves anything. */
            clip?: (number | string) | null;
            /** @description The asset that has the clip. By default the actor's own. */
            clip_from?: string | null;
            id?: string | null;
            position?: number[];
            rotation?: number[];
            height?: number | null;
            /** @description `{}` builds one. */
            ragdoll?: components["schemas"]["RagdollSpec"] | null;
            /** @description `{}` lets it be steered. */
            controller?: components["schemas"]["ControllerSpec"] | null;
            /** @description An asset's id, or `mannequin`. */
            asset: string;
        };
        NewNode: {
            id?: string | null;
            parent?: string | null;
            /**
             * @default manual
             * @enum {string}
             */
            authority?: "manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network";
            transform?: components["schemas"]["TransformSpec"];
            /** @description What it leaves out comes from the transform. */
            pose_target?: components["schemas"]["Pose"] | null;
            body?: components["schemas"]["BodySpec"] | null;
        };
        NewRecording: {
            /** @description Stop by itself after this much of the world's time. */
            seconds?: number | null;
        };
        NewSnapshot: {
            id?: string | null;
        };
        NewWorld: {
            /** @description In m/s². */
            gravity?: number[];
            /**
             * @description Seconds in one step.
             * @default 0.016666666666666666
             */
            dt?: number;
            /**
             * @description How many times the solvers run in one step.
             * @default 1
             */
            substeps?: number;
            /**
             * @description The most iterations of the solver in one substep.
             * @default 50
             */
            iterations?: number;
            /**
             * @description A floor at y = 0, 4 km across, with friction 1.
             * @default false
             */
            ground?: boolean;
            /**
             * @description A body this many metres out along any axis is stopped.
             * @default 1000000
             */
            bounds?: number;
            id?: string | null;
        };
        Node: {
            id: string;
            parent: string | null;
            /** @enum {string} */
            authority: "manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network";
            /** @description Local to the parent. */
            transform: components["schemas"]["FullPose"];
            world: components["schemas"]["FullPose"];
            pose_target: components["schemas"]["FullPose"] | null;
            body: components["schemas"]["Body"] | null;
            motion: (components["schemas"]["Velocity"] | components["schemas"]["MoveTo"] | components["schemas"]["RotateTo"] | components["schemas"]["FollowPath"]) | null;
            constraint: (components["schemas"]["Follow"] | components["schemas"]["LookAt"] | components["schemas"]["TwoBoneIK"] | components["schemas"]["ChainIK"]) | null;
        };
        NodePage: {
            /** @description The `cursor` of the next page, or null on the last. */
            next: string | null;
            items: components["schemas"]["Node"][];
        };
        NodePatch: {
            parent?: string | null;
            /** @description Under the new parent, keep the world pose instead of the local one. */
            keep_world?: boolean;
            authority?: ("manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network") | null;
            transform?: components["schemas"]["TransformSpec"] | null;
            pose_target?: components["schemas"]["Pose"] | null;
            /** @description Any fields of a body. */
            body?: components["schemas"]["BodyPatch"] | null;
        };
        /** @description In the compact format, it takes the place of every `nodes` but the first. */
        NodesChangedMessage: {
            /** @constant */
            type: "nodes_changed";
            removed: string[];
            /** @description They follow those that stay. */
            added: string[];
            missing: string[];
            /** @description The asset of each new actor, or null if a node is one no more. */
            actors: {
                [key: string]: string | null;
            };
        };
        NodesMessage: {
            /** @constant */
            type: "nodes";
            ids: string[];
            /** @description The chosen ids that name no node yet. */
            missing: string[];
            /** @description The asset of each actor, if there are any. */
            actors?: {
                [key: string]: string;
            };
        };
        Nothing: Record<string, never>;
        /** @description What a controller was last told. One that has arrived or stopped has neither `to` nor `velocity`. */
        Order: {
            to: number[] | null;
            velocity: number[] | null;
            /** @description In m/s, for going to a point. It is 0 before the first order. */
            speed: number;
            /** @description A heading, in radians. */
            face: number | null;
        };
        /** @description A shape, to find all that it touches. */
        Overlap: {
            /**
             * @description A bit for each collision group that it can find.
             * @default 65535
             */
            mask?: number;
            /**
             * @description Whether it finds sensors too.
             * @default false
             */
            sensors?: boolean;
            /** @description Such as a sphere or a box. */
            shape: components["schemas"]["Sphere"] | components["schemas"]["Box"] | components["schemas"]["Capsule"] | components["schemas"]["Cylinder"] | components["schemas"]["ConvexHull"] | components["schemas"]["Mesh"] | components["schemas"]["HeightField"];
            /** @description In metres in world space. */
            position?: number[];
            /** @description In world space, as `[x, y, z, w]`. */
            rotation?: number[];
        };
        OverlapQuery: {
            /**
             * @description A bit for each collision group that it can find.
             * @default 65535
             */
            mask?: number;
            /**
             * @description Whether it finds sensors too.
             * @default false
             */
            sensors?: boolean;
            /** @description Such as a sphere or a box. */
            shape: components["schemas"]["Sphere"] | components["schemas"]["Box"] | components["schemas"]["Capsule"] | components["schemas"]["Cylinder"] | components["schemas"]["ConvexHull"] | components["schemas"]["Mesh"] | components["schemas"]["HeightField"];
            /** @description In metres in world space. */
            position?: number[];
            /** @description In world space, as `[x, y, z, w]`. */
            rotation?: number[];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "overlap";
        };
        Overlaps: {
            hits: (components["schemas"]["LimbHit"] | components["schemas"]["BodyHit"])[];
        };
        Part: {
            id: string;
            parent: string | null;
            /** @enum {string} */
            authority: "manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network";
            body: components["schemas"]["PartBody"] | null;
            actor: components["schemas"]["PartActor"] | null;
        };
        PartActor: {
            asset: string;
            /** @enum {string} */
            state: "animated" | "reacting" | "fallen" | "getting_up";
            height: number;
            mass: number | null;
            capsules: components["schemas"]["PartCapsule"][];
        };
        PartBody: {
            /** @enum {string} */
            type: "static" | "dynamic" | "kinematic-position" | "kinematic-velocity";
            sensor: boolean;
            colliders: components["schemas"]["Collider"][];
        };
        PartCapsule: {
            bone: number;
            parent: number | null;
            start: number[];
            end: number[];
            radius: number;
        };
        PartsMessage: {
            /** @constant */
            type: "parts";
            parts: components["schemas"]["Part"][];
        };
        PlaceActor: {
            /** @description On the floor under its hips. */
            position: number[];
            /** @description Radians about +Y, from +Z toward +X. By default it stays. */
            heading?: number | null;
        };
        /**
         * @description With `clip` and `clip_from` left out, the one that is playing goes on with the options that are given changed.
         *
         *     A new clip loops at a speed of 1, with no fade and with the root motion `translation`, unless it is told otherwise.
         */
        PlayClip: {
            /** @description Otherwise it holds its last pose, with a `clip_ended` event. */
            loop?: boolean;
            /** @description Negative plays backward. */
            speed?: number;
            /** @description Seconds of crossfade from what was playing. */
            fade?: number;
            /**
             * @description What carries over from one loop to the next.
             * @enum {string}
             */
            root_motion?: "none" | "translation" | "full";
            /** @description Where to start in the clip, in seconds. */
            start?: number;
            /** @description Where to end in the clip, in seconds. By default its own end. */
            end?: number | null;
            /** @description Null is the rest pose, or with `clip_from` the first clip that moves anything. */
            clip?: (number | string) | null;
            /** @description The asset that has the clip. By default the actor's own. */
            clip_from?: string | null;
            /** @description The name of a layer over the base clip. Null is the base clip. */
            layer?: string | null;
            /** @description The bones that the layer moves, each with all below it. Null is every bone. */
            mask?: (number | string) | (number | string)[] | null;
            /** @description How much of the layer shows. */
            weight?: number;
            /** @description Add the clip's changes from its first pose to the pose under it. */
            additive?: boolean;
        };
        /** @description Play a clip. */
        PlayCommand: {
            /** @description Otherwise it holds its last pose, with a `clip_ended` event. */
            loop?: boolean;
            /** @description Negative plays backward. */
            speed?: number;
            /** @description Seconds of crossfade from what was playing. */
            fade?: number;
            /**
             * @description What carries over from one loop to the next.
             * @enum {string}
             */
            root_motion?: "none" | "translation" | "full";
            /** @description Where to start in the clip, in seconds. */
            start?: number;
            /** @description Where to end in the clip, in seconds. By default its own end. */
            end?: number | null;
            /** @description Null is the rest pose, or with `clip_from` the first clip that moves anything. */
            clip?: (number | string) | null;
            /** @description The asset that has the clip. By default the actor's own. */
            clip_from?: string | null;
            /** @description The name of a layer over the base clip. Null is the base clip. */
            layer?: string | null;
            /** @description The bones that the layer moves, each with all below it. Null is every bone. */
            mask?: (number | string) | (number | string)[] | null;
            /** @description How much of the layer shows. */
            weight?: number;
            /** @description Add the clip's changes from its first pose to the pose under it. */
            additive?: boolean;
            /** @constant */
            op: "play";
            actor: string;
        };
        Playback: {
            clip: string | number | null;
            clip_from: string | null;
            loop: boolean;
            speed: number;
            /** @enum {string} */
            root_motion: "none" | "translation" | "full";
            start: number;
            end: number | null;
        };
        /** @description Local to the parent. */
        Pose: {
            position?: number[] | null;
            rotation?: number[] | null;
            scale?: number[] | null;
        };
        PosedNode: {
            index: number;
            name: string | null;
            position: number[];
            rotation: number[];
        };
        Poses: {
            step: number;
            time: number;
            checksum: string;
            /** @description By node, in world space. */
            poses: {
                [key: string]: components["schemas"]["FullPose"];
            };
        };
        PosesMessage: {
            step: number;
            time: number;
            /** @constant */
            type: "poses";
            poses: {
                [key: string]: components["schemas"]["FullPose"];
            };
            /** @description With `layers`. */
            targets?: {
                [key: string]: components["schemas"]["FullPose"];
            };
            /** @description With `layers`. */
            solver?: {
                [key: string]: components["schemas"]["FullPose"];
            };
        };
        /** @description A refusal, as RFC 9457 has it. Nothing has changed. */
        Problem: {
            title: string;
            status: number;
            /** @description It is the same in later releases. */
            code: string;
            /** @description The cause and the fix, for people. */
            detail: string;
            /** @description In a batch, the first command that was refused. */
            index?: number;
            /** @description Names that exist, like the one that does not. */
            nearest?: string[];
            /** @description The node that is at fault. */
            node?: string;
            /**
             * @description The authority that forbids it.
             * @enum {string}
             */
            owner?: "manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network";
            /** @description The name of the limit that it is past. */
            limit?: string;
            /** @description That limit's value. */
            maximum?: number;
            /** @description The environment variable that raises it. */
            setting?: string;
            /** @description Where in a text file the fault is. */
            line?: number;
            type: string;
        } & {
            [key: string]: unknown;
        };
        Ragdoll: {
            /** @description It falls once recent impulses over its mass pass this, in m/s. */
            fall_speed: number;
            /** @description It falls once a hit has its hips this many metres from the clip. */
            fall_distance: number | null;
            /** @description Get up half a second after settling. */
            auto_get_up: boolean;
            /** @description By default a humanoid borrows the mannequin's. */
            get_up_clips: components["schemas"]["GetUpClips"] | null;
            /** @description In kg. By default it follows from the character's size. */
            mass: number | null;
            /** @description What a humanoid does when it is pushed or hit. */
            reflexes: components["schemas"]["Reflexes"];
            /** @description Two frictions combine by product. */
            friction: number;
            /** @description A bit for each of 16 groups. */
            group: number;
            /** @description A bit for each of 16 groups. */
            mask: number;
            /** @description Gives `collision_start`, `_stay` and `_end` events. */
            report_contacts: boolean;
            /** @description Up to 32 capsules, which must form a tree. */
            bodies: components["schemas"]["RagdollBody"][] | null;
        };
        /** @description A capsule from `start` to `end`, which are the centres of its caps. */
        RagdollBody: {
            /** @description A bone's index, role or name. */
            bone: number | string;
            /** @description The bone of the body that this one hangs from. Null for the root. */
            parent?: (number | string) | null;
            /** @description Against the other bodies' shares. */
            mass_share: number;
            /** @description In metres along the bone's axes. */
            start?: number[];
            /** @description In metres along the bone's axes. */
            end?: number[];
            /** @description In metres. */
            radius: number;
            /** @description How far it can turn against its parent. */
            joint?: components["schemas"]["RagdollJoint"];
            /**
             * @description The pin also holds a foot while the clip has it on the floor.
             * @default false
             */
            foot?: boolean;
        };
        /** @description `plug` is a frame on the bone, with Y along it. `socket` is where that frame is at zero, on the parent. */
        RagdollJoint: {
            /** @description The frame on the parent that the angles count from. */
            socket?: number[];
            /** @description The frame on the bone whose axes the angles are about. */
            plug?: number[];
            /** @description Radians about X. */
            flex?: number[];
            /** @description Radians about Y. */
            twist?: number[];
            /** @description Radians about Z. */
            side?: number[];
        };
        RagdollPatch: {
            mass?: number | null;
            fall_speed?: number | null;
            fall_distance?: number | null;
            auto_get_up?: boolean | null;
            get_up_clips?: components["schemas"]["GetUpClipsPatch"] | null;
            reflexes?: components["schemas"]["ReflexesPatch"] | null;
            friction?: number | null;
            group?: number | null;
            mask?: number | null;
            report_contacts?: boolean | null;
            bodies?: components["schemas"]["RagdollBody"][] | null;
        };
        /** @description An actor's ragdoll. Whatever is left out is worked out from the rig. */
        RagdollSpec: {
            /**
             * @description It falls once recent impulses over its mass pass this, in m/s.
             * @default 3
             */
            fall_speed?: number;
            /** @description It falls once a hit has its hips this many metres from the clip. */
            fall_distance?: number | null;
            /**
             * @description Get up half a second after settling.
             * @default false
             */
            auto_get_up?: boolean;
            /** @description By default a humanoid borrows the mannequin's. */
            get_up_clips?: components["schemas"]["GetUpClips"] | null;
            /** @description In kg. By default it follows from the character's size. */
            mass?: number | null;
            /** @description What a humanoid does when it is pushed or hit. */
            reflexes?: components["schemas"]["Reflexes"];
            /**
             * @description Two frictions combine by product.
             * @default 0.8
             */
            friction?: number;
            /**
             * @description A bit for each of 16 groups.
             * @default 1
             */
            group?: number;
            /**
             * @description A bit for each of 16 groups.
             * @default 65535
             */
            mask?: number;
            /**
             * @description Gives `collision_start`, `_stay` and `_end` events.
             * @default false
             */
            report_contacts?: boolean;
            /** @description Up to 32 capsules, which must form a tree. */
            bodies?: components["schemas"]["RagdollBody"][] | null;
        };
        /** @description A ray. It passes through whatever it starts inside. */
        Ray: {
            /**
             * @description A bit for each collision group that it can find.
             * @default 65535
             */
            mask?: number;
            /**
             * @description Whether it finds sensors too.
             * @default false
             */
            sensors?: boolean;
            /** @description In metres in world space. */
            origin: number[];
            /** @description Of any length but zero. */
            direction: number[];
            /**
             * @description How far to look, in metres.
             * @default 1000
             */
            distance?: number;
        };
        RaycastQuery: {
            /**
             * @description A bit for each collision group that it can find.
             * @default 65535
             */
            mask?: number;
            /**
             * @description Whether it finds sensors too.
             * @default false
             */
            sensors?: boolean;
            /** @description In metres in world space. */
            origin: number[];
            /** @description Of any length but zero. */
            direction: number[];
            /**
             * @description How far to look, in metres.
             * @default 1000
             */
            distance?: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "raycast";
        };
        RaycastsQuery: {
            rays: components["schemas"]["Ray"][];
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "raycasts";
        };
        Rays: {
            rays: components["schemas"]["Ray"][];
        };
        /** @description The world was rebuilt from its state, so its last bits may differ from those of a twin. */
        RebasedEvent: {
            /** @constant */
            type: "rebased";
            step: number;
        };
        Recording: {
            recording: boolean;
            frames: number;
            seconds: number;
            stopped_by: ("request" | "seconds" | "max_recording_bytes") | null;
        };
        /** @description A character has stopped reacting, and shows its clip again. */
        RecoveredEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "recovered";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
        };
        /** @description What a humanoid does by itself when it is pushed or hit. Other skeletons have none. */
        Reflexes: {
            /**
             * @description Step to keep its balance. Without it, a stagger stays on its spot.
             * @default true
             */
            step?: boolean;
            /**
             * @description Break a fall with its arms. Without it, a knock-down is limp.
             * @default true
             */
            protect?: boolean;
            /**
             * @description Put a hand where it was hit.
             * @default false
             */
            clutch?: boolean;
        };
        /** @description A JSON merge patch: what is left out stays, and null removes a part or resets a value. */
        ReflexesPatch: {
            /** @description Step to keep its balance. Without it, a stagger stays on its spot. */
            step?: boolean | null;
            /** @description Break a fall with its arms. Without it, a knock-down is limp. */
            protect?: boolean | null;
            /** @description Put a hand where it was hit. */
            clutch?: boolean | null;
        };
        RemoveSpring: {
            /** @description Springs that start at or below it go. Without it, all do. */
            bone?: (number | string) | null;
        };
        /** @description Remove springs. */
        RemoveSpringCommand: {
            /** @description Springs that start at or below it go. Without it, all do. */
            bone?: (number | string) | null;
            /** @constant */
            op: "remove_spring";
            actor: string;
        };
        RenameSnapshot: {
            /** @description Its new id. */
            id: string;
        };
        /** @description The world was replayed by another release, and may have gone another way. */
        ResimulatedEvent: {
            /** @constant */
            type: "resimulated";
            step: number;
        };
        Restore: {
            snapshot: string;
        };
        /** @description What a command acted on, as it now is. */
        Result: components["schemas"]["Node"] | components["schemas"]["Actor"] | components["schemas"]["Joint"] | components["schemas"]["Ragdoll"] | components["schemas"]["Controller"] | components["schemas"]["Cast"] | components["schemas"]["Deleted"] | components["schemas"]["Short"] | components["schemas"]["Done"];
        /** @description It also has the fields that the request's own route answers with. */
        ResultMessage: {
            /** @constant */
            type: "result";
            ref: number | string | null;
        } & {
            [key: string]: unknown;
        };
        /** @description A motion controller that turns a node to a rotation. It ends with a `motion_ended` event. */
        RotateTo: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "rotate_to";
            /** @description In world space, as `[x, y, z, w]`. */
            rotation: number[];
            /** @description In seconds. */
            duration: number;
            /**
             * @description How its speed changes on the way.
             * @default linear
             * @enum {string}
             */
            easing?: "linear" | "ease_in" | "ease_out" | "ease_in_out";
        };
        Run: {
            /** @default 1 */
            time_scale?: number;
        };
        /** @description A body or a character has entered a sensor. */
        SensorEnterEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "sensor_enter";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the sensor's node. */
            sensor: string;
            /** @description The id of the actor, if `node` is a character's bone. */
            actor: string | null;
            /** @description That bone's role, else its name, else its index. */
            bone: string | number | null;
            /** @description That bone's index in the asset. */
            bone_index: number | null;
        };
        /** @description A body or a character has left a sensor. */
        SensorExitEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "sensor_exit";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the sensor's node. */
            sensor: string;
            /** @description The id of the actor, if `node` is a character's bone. */
            actor: string | null;
            /** @description That bone's role, else its name, else its index. */
            bone: string | number | null;
            /** @description That bone's index in the asset. */
            bone_index: number | null;
        };
        SetAuthority: {
            /** @enum {string} */
            authority: "manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network";
            /** @default 0 */
            fade?: number;
        };
        /** @description Hand a node over. */
        SetAuthorityCommand: {
            /** @enum {string} */
            authority: "manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network";
            /** @default 0 */
            fade?: number;
            /** @constant */
            op: "set_authority";
            node: string;
        };
        /** @description Play keyframes on a node. */
        SetClipCommand: {
            /**
             * @description Otherwise it holds its last pose, with a `clip_ended` event.
             * @default true
             */
            loop?: boolean;
            /**
             * @description Negative plays backward.
             * @default 1
             */
            speed?: number;
            /**
             * @description Seconds of crossfade from what was playing.
             * @default 0
             */
            fade?: number;
            /**
             * @description What carries over from one loop to the next.
             * @default none
             * @enum {string}
             */
            root_motion?: "none" | "translation" | "full";
            /**
             * @description Where to start in the clip, in seconds.
             * @default 0
             */
            start?: number;
            /** @description Where to end in the clip, in seconds. By default its own end. */
            end?: number | null;
            /** @description In order of time. */
            keys: components["schemas"]["Key"][];
            /**
             * @description How it goes from one key to the next.
             * @default linear
             * @enum {string}
             */
            interpolation?: "step" | "linear" | "cubic";
            /** @constant */
            op: "set_clip";
            node: string;
        };
        /** @description Set a constraint. */
        SetConstraintChainIkCommand: {
            /**
             * @description How much of it shows, over the pose that the node would have without it.
             * @default 1
             */
            weight?: number;
            /**
             * @description Seconds to reach that weight, from 0 or from that of the one before.
             * @default 0
             */
            fade?: number;
            /** @description The node that is the goal. Give this or `point`. */
            source?: string | null;
            /** @description The goal, in metres in world space. */
            point?: number[] | null;
            /**
             * @default chain_ik
             * @constant
             */
            type: "chain_ik";
            /** @description How many joints above the end it turns. */
            length: number;
            /** @constant */
            op: "set_constraint";
            node: string;
        };
        /** @description Set a constraint. */
        SetConstraintFollowCommand: {
            /**
             * @description How much of it shows, over the pose that the node would have without it.
             * @default 1
             */
            weight?: number;
            /**
             * @description Seconds to reach that weight, from 0 or from that of the one before.
             * @default 0
             */
            fade?: number;
            /**
             * @default follow
             * @constant
             */
            type: "follow";
            /** @description The node to follow. */
            source: string;
            /** @description In metres along the source's axes, or the world's if `rotate` is false. */
            offset?: number[];
            /**
             * @description Take the source's rotation too.
             * @default true
             */
            rotate?: boolean;
            /** @description A turn that is added to the source's, as `[x, y, z, w]`. */
            rotation_offset?: number[];
            /** @constant */
            op: "set_constraint";
            node: string;
        };
        /** @description Set a constraint. */
        SetConstraintLookAtCommand: {
            /**
             * @description How much of it shows, over the pose that the node would have without it.
             * @default 1
             */
            weight?: number;
            /**
             * @description Seconds to reach that weight, from 0 or from that of the one before.
             * @default 0
             */
            fade?: number;
            /** @description The node that is the goal. Give this or `point`. */
            source?: string | null;
            /** @description The goal, in metres in world space. */
            point?: number[] | null;
            /**
             * @default look_at
             * @constant
             */
            type: "look_at";
            /** @description The direction in world space that its top stays nearest to. */
            up?: number[];
            /** @description The node's own axis that points at the goal. By default -Z, or the way that a humanoid faces. */
            forward?: number[] | null;
            /** @constant */
            op: "set_constraint";
            node: string;
        };
        /** @description Set a constraint. */
        SetConstraintTwoBoneIkCommand: {
            /**
             * @description How much of it shows, over the pose that the node would have without it.
             * @default 1
             */
            weight?: number;
            /**
             * @description Seconds to reach that weight, from 0 or from that of the one before.
             * @default 0
             */
            fade?: number;
            /** @description The node that is the goal. Give this or `point`. */
            source?: string | null;
            /** @description The goal, in metres in world space. */
            point?: number[] | null;
            /**
             * @default two_bone_ik
             * @constant
             */
            type: "two_bone_ik";
            /** @description A point in world space, or a node, that the middle joint bends toward. */
            pole?: number[] | string | null;
            /** @description The node of the middle joint. By default the parent. */
            middle?: string | null;
            /** @description The node of the upper joint. By default the parent of the middle joint. */
            root?: string | null;
            /** @constant */
            op: "set_constraint";
            node: string;
        };
        /** @description Give an actor a controller. */
        SetControllerCommand: {
            /** @description What it stands, walks and runs with. */
            clips?: components["schemas"]["GaitClips"];
            /** @description The highest step that it takes, in metres. */
            step_height?: number | null;
            /**
             * @description The steepest slope that it walks on, in radians.
             * @default 0.8
             */
            max_slope?: number;
            /**
             * @description Its fastest turn, in rad/s.
             * @default 6
             */
            turn_speed?: number;
            /**
             * @description In m/s², also to stop.
             * @default 6
             */
            acceleration?: number;
            /** @description How far it keeps from walls, in metres. */
            radius?: number | null;
            /** @description A longer drop is a ragdoll's fall. In metres. */
            fall_height?: number | null;
            /** @constant */
            op: "set_controller";
            actor: string;
        };
        /** @description Set a motion controller. */
        SetMotionMoveToCommand: {
            /**
             * @default move_to
             * @constant
             */
            type: "move_to";
            /** @description In metres in world space. */
            position: number[];
            /** @description In world space, as `[x, y, z, w]`. By default it does not turn. */
            rotation?: number[] | null;
            /** @description In seconds. */
            duration: number;
            /**
             * @description How its speed changes on the way.
             * @default linear
             * @enum {string}
             */
            easing?: "linear" | "ease_in" | "ease_out" | "ease_in_out";
            /** @constant */
            op: "set_motion";
            node: string;
        };
        /** @description Set a motion controller. */
        SetMotionPathCommand: {
            /**
             * @default path
             * @constant
             */
            type: "path";
            /** @description In metres in world space. */
            points: number[][];
            /** @description In m/s. */
            speed: number;
            /**
             * @description Close the path, and go round for ever.
             * @default false
             */
            loop?: boolean;
            /**
             * @description Face along the path: an actor as its figure faces, and any other node with -Z.
             * @default false
             */
            orient?: boolean;
            /** @constant */
            op: "set_motion";
            node: string;
        };
        /** @description Set a motion controller. */
        SetMotionRotateToCommand: {
            /**
             * @default rotate_to
             * @constant
             */
            type: "rotate_to";
            /** @description In world space, as `[x, y, z, w]`. */
            rotation: number[];
            /** @description In seconds. */
            duration: number;
            /**
             * @description How its speed changes on the way.
             * @default linear
             * @enum {string}
             */
            easing?: "linear" | "ease_in" | "ease_out" | "ease_in_out";
            /** @constant */
            op: "set_motion";
            node: string;
        };
        /** @description Set a motion controller. */
        SetMotionVelocityCommand: {
            /**
             * @default velocity
             * @constant
             */
            type: "velocity";
            /** @description In m/s. */
            linear?: number[];
            /** @description In rad/s. */
            angular?: number[];
            /** @description In m/s². */
            acceleration?: number[];
            /** @description In rad/s². */
            angular_acceleration?: number[];
            /** @description A cap on its speed, in m/s. */
            max_speed?: number | null;
            /** @description A cap on its spin, in rad/s. */
            max_angular_speed?: number | null;
            /** @constant */
            op: "set_motion";
            node: string;
        };
        SetPoseTarget: {
            position?: number[] | null;
            rotation?: number[] | null;
            scale?: number[] | null;
            /** @description Seconds to glide for. In a step request, by default its length. */
            duration?: number | null;
        };
        /** @description Set a pose target. */
        SetPoseTargetCommand: {
            position?: number[] | null;
            rotation?: number[] | null;
            scale?: number[] | null;
            /** @description Seconds to glide for. In a step request, by default its length. */
            duration?: number | null;
            /** @constant */
            op: "set_pose_target";
            node: string;
        };
        SetPoseTargets: {
            /** @description By node. */
            targets: {
                [key: string]: components["schemas"]["Pose"];
            };
            duration?: number | null;
        };
        /** @description Set many pose targets. */
        SetPoseTargetsCommand: {
            /** @description By node. */
            targets: {
                [key: string]: components["schemas"]["Pose"];
            };
            duration?: number | null;
            /** @constant */
            op: "set_pose_targets";
        };
        /** @description Give an actor a ragdoll. */
        SetRagdollCommand: {
            /**
             * @description It falls once recent impulses over its mass pass this, in m/s.
             * @default 3
             */
            fall_speed?: number;
            /** @description It falls once a hit has its hips this many metres from the clip. */
            fall_distance?: number | null;
            /**
             * @description Get up half a second after settling.
             * @default false
             */
            auto_get_up?: boolean;
            /** @description By default a humanoid borrows the mannequin's. */
            get_up_clips?: components["schemas"]["GetUpClips"] | null;
            /** @description In kg. By default it follows from the character's size. */
            mass?: number | null;
            /** @description What a humanoid does when it is pushed or hit. */
            reflexes?: components["schemas"]["Reflexes"];
            /**
             * @description Two frictions combine by product.
             * @default 0.8
             */
            friction?: number;
            /**
             * @description A bit for each of 16 groups.
             * @default 1
             */
            group?: number;
            /**
             * @description A bit for each of 16 groups.
             * @default 65535
             */
            mask?: number;
            /**
             * @description Gives `collision_start`, `_stay` and `_end` events.
             * @default false
             */
            report_contacts?: boolean;
            /** @description Up to 32 capsules, which must form a tree. */
            bodies?: components["schemas"]["RagdollBody"][] | null;
            /** @constant */
            op: "set_ragdoll";
            actor: string;
        };
        /** @description A fallen character lies still. */
        SettledEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "settled";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
        };
        /** @description A ray that hits the first limb that it meets, or pushes the first body if that is dynamic. */
        Shoot: {
            /**
             * @description A bit for each collision group that it can find.
             * @default 65535
             */
            mask?: number;
            /**
             * @description Whether it finds sensors too.
             * @default false
             */
            sensors?: boolean;
            /** @description In metres in world space. */
            origin: number[];
            /** @description Of any length but zero. */
            direction: number[];
            /**
             * @description How far to look, in metres.
             * @default 1000
             */
            distance?: number;
            /** @description In N·s along the ray. */
            impulse: number;
        };
        /** @description Cast a ray, and hit what it meets. */
        ShootCommand: {
            /**
             * @description A bit for each collision group that it can find.
             * @default 65535
             */
            mask?: number;
            /**
             * @description Whether it finds sensors too.
             * @default false
             */
            sensors?: boolean;
            /** @description In metres in world space. */
            origin: number[];
            /** @description Of any length but zero. */
            direction: number[];
            /**
             * @description How far to look, in metres.
             * @default 1000
             */
            distance?: number;
            /** @description In N·s along the ray. */
            impulse: number;
            /** @constant */
            op: "shoot";
        };
        /** @description A short answer: the id of what was acted on. */
        Short: {
            id: string;
        };
        /** @description The id of what a command acted on, or what a shot met. */
        ShortResult: components["schemas"]["Cast"] | components["schemas"]["Deleted"] | components["schemas"]["Short"] | components["schemas"]["Done"];
        /** @description Lets `b` slide against `a`, or `a` against the world, along `axis`. */
        SliderJoint: {
            /** @description By default it is generated. */
            id?: string | null;
            /** @description The node of the first body, or a bone of a ragdoll. */
            a: string;
            /** @description The same for the second. Without it, `a` is joined to the world. */
            b?: string | null;
            /** @description In metres in world space. By default the origin of `a`. */
            anchor?: number[] | null;
            /** @description Past this force, in N, it is removed with a `joint_broken` event. */
            break_force?: number | null;
            /** @description Past this torque, in N·m, it is removed with a `joint_broken` event. */
            break_torque?: number | null;
            /**
             * @description Whether the two bodies still collide.
             * @default false
             */
            collide?: boolean;
            /** @description In world space, as the bodies stand when the joint is made. */
            axis?: number[];
            /** @description `[lower, upper]`: radians for a hinge, and metres for a slider. It starts at 0. */
            limits?: number[] | null;
            /** @description What drives it. */
            motor?: components["schemas"]["Motor"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "slider";
        };
        /** @description A character's foot has started to slide on a floor with too little friction. */
        SlippedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "slipped";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
            /** @description The foot's role: `left_foot` or `right_foot`. The event's `node` is that bone's. */
            bone: string | number;
            /** @description The bone's index in the asset. */
            bone_index: number;
            /** @description Where it happened, in metres in world space. */
            point: number[];
        };
        SnapshotPage: {
            /** @description The `cursor` of the next page, or null on the last. */
            next: string | null;
            items: components["schemas"]["SnapshotSummary"][];
        };
        SnapshotSummary: {
            id: string;
            step: number;
            checksum: string;
        };
        /** @description A sphere around the collider's origin. */
        Sphere: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sphere";
            /** @description In metres. */
            radius: number;
        };
        /** @description A sphere that is moved along a ray. */
        SphereCast: {
            /**
             * @description A bit for each collision group that it can find.
             * @default 65535
             */
            mask?: number;
            /**
             * @description Whether it finds sensors too.
             * @default false
             */
            sensors?: boolean;
            /** @description In metres in world space. */
            origin: number[];
            /** @description Of any length but zero. */
            direction: number[];
            /**
             * @description How far to look, in metres.
             * @default 1000
             */
            distance?: number;
            /** @description In metres. */
            radius: number;
        };
        SphereCastQuery: {
            /**
             * @description A bit for each collision group that it can find.
             * @default 65535
             */
            mask?: number;
            /**
             * @description Whether it finds sensors too.
             * @default false
             */
            sensors?: boolean;
            /** @description In metres in world space. */
            origin: number[];
            /** @description Of any length but zero. */
            direction: number[];
            /**
             * @description How far to look, in metres.
             * @default 1000
             */
            distance?: number;
            /** @description In metres. */
            radius: number;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "sphere_cast";
        };
        Spring: {
            /** @description The index of its topmost bone. */
            bone: number;
            name: string | null;
            /** @description Those that it turns. */
            bones: number[];
            /** @description Null for a spring from the file. */
            spec: components["schemas"]["SpringSpec"] | null;
        };
        /** @description A sphere or a capsule that rides on a bone, and that the tips of spring bones keep out of. */
        SpringCollider: {
            /** @description A bone's index, role or name. */
            bone: number | string;
            /** @description In metres. */
            radius: number;
            /** @description Its centre, or that of one cap, in metres along the bone's axes. */
            start?: number[];
            /** @description The centre of the other cap. Without it, it is a sphere. */
            end?: number[] | null;
        };
        /** @description A spring between `anchor` on `a` and `anchor_b` on `b`. */
        SpringJoint: {
            /** @description By default it is generated. */
            id?: string | null;
            /** @description The node of the first body, or a bone of a ragdoll. */
            a: string;
            /** @description The same for the second. Without it, `a` is joined to the world. */
            b?: string | null;
            /** @description In metres in world space. By default the origin of `a`. */
            anchor?: number[] | null;
            /** @description Past this force, in N, it is removed with a `joint_broken` event. */
            break_force?: number | null;
            /** @description Past this torque, in N·m, it is removed with a `joint_broken` event. */
            break_torque?: number | null;
            /**
             * @description Whether the two bodies still collide.
             * @default true
             */
            collide?: boolean;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "spring";
            /** @description In metres in world space. By default the origin of `b`, or `anchor` if there is no `b`. */
            anchor_b?: number[] | null;
            /** @description In N/m. */
            stiffness: number;
            /**
             * @description In N·s/m.
             * @default 0
             */
            damping?: number;
            /** @description In metres. By default the length that it is made with. */
            rest_length?: number | null;
        };
        /** @description A spring as it is now. */
        SpringJointState: {
            /** @description The id of the joint. */
            id: string;
            /** @description The id of its first node. */
            a: string;
            /** @description The id of its second node, or None for the world. */
            b: string | null;
            /** @description The anchor that it was made with, in metres in world space. */
            anchor: number[] | null;
            /** @description The force that breaks it, in N. */
            break_force: number | null;
            /** @description The torque that breaks it, in N·m. */
            break_torque: number | null;
            /** @description Whether its two bodies still collide. */
            collide: boolean;
            /** @description A hinge's angle in radians, a slider's offset in metres, or else the metres between its two ends. */
            position: number;
            /** @description The force on it in the last step, in N. */
            force: number;
            /** @description The torque on it in the last step, in N·m. */
            torque: number;
            /**
             * @description The kind of joint.
             * @constant
             */
            type: "spring";
            /** @description The anchor on `b` that it was made with, in metres in world space. */
            anchor_b: number[] | null;
            /** @description In N/m. */
            stiffness: number;
            /** @description In N·s/m. */
            damping: number;
            /** @description The length at which it has no force, in metres. */
            rest_length: number | null;
        };
        /** @description Secondary motion for a bone and those below it. */
        SpringSpec: {
            /** @description A bone's index, role or name. */
            bone: number | string;
            /** @description 0 is limp. By default 0.3 for a chain that hangs, and up to 1.5 for one that stands out. */
            stiffness?: number | null;
            /**
             * @description How soon a swing dies away. From 1 up it does not swing back.
             * @default 0.3
             */
            damping?: number;
            /**
             * @description The share of its speed that the air takes in 1/60 s.
             * @default 0.01
             */
            drag?: number;
            /**
             * @description A factor on the world's gravity.
             * @default 1
             */
            gravity?: number;
            /**
             * @description At 0 the rest pose already allows for its weight. At 1 it droops from there.
             * @default 0
             */
            sag?: number;
            /**
             * @description Radians that each bone may turn from its animated pose.
             * @default 1
             */
            max_angle?: number;
            /** @description Metres that it keeps from colliders. By default each bone's own thickness. */
            radius?: number | null;
            /** @description Spheres and capsules to keep out of. */
            colliders?: components["schemas"]["SpringCollider"][];
            /**
             * @description Keep out of capsules that are fitted to the character.
             * @default true
             */
            collide_body?: boolean;
            /**
             * @description Keep above the level that the character stands on.
             * @default true
             */
            collide_ground?: boolean;
            /** @description A bone whose motion it does not feel, such as the hips. */
            center?: (number | string) | null;
        };
        Step: {
            /** @default 1 */
            steps?: number;
            /** @description Applied first, all or nothing. */
            commands?: components["schemas"]["Command"][];
            /**
             * @description Whether to answer with world poses, or for which nodes.
             * @default false
             */
            poses?: boolean | string[];
            /** @description Answered after the last step. */
            queries?: (components["schemas"]["RaycastQuery"] | components["schemas"]["RaycastsQuery"] | components["schemas"]["SphereCastQuery"] | components["schemas"]["OverlapQuery"])[];
            /**
             * @description Whether to answer with each command's short result.
             * @default false
             */
            results?: boolean;
        };
        Stepped: {
            step: number;
            time: number;
            checksum: string;
            events: components["schemas"]["Event"][];
            /** @description By node, in world space, if they were asked for. */
            poses: {
                [key: string]: components["schemas"]["FullPose"];
            } | null;
            /** @description For each command, if they were asked for. */
            results?: components["schemas"]["ShortResult"][];
            /** @description For each query, what its own route answers. */
            queries?: (components["schemas"]["Cast"] | components["schemas"]["Casts"] | components["schemas"]["Overlaps"])[];
        };
        /** @description A character that is off balance has put a foot down. Its `point` is on the ground, under the ankle. */
        SteppedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "stepped";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
            /** @description The foot's role: `left_foot` or `right_foot`. The event's `node` is that bone's. */
            bone: string | number;
            /** @description The bone's index in the asset. */
            bone_index: number;
            /** @description Where it happened, in metres in world space. */
            point: number[];
        };
        /** @description Take a layer away. */
        StopCommand: {
            layer: string;
            /**
             * @description Seconds that it takes to fade out.
             * @default 0
             */
            fade?: number;
            /** @constant */
            op: "stop";
            actor: string;
        };
        StopLayer: {
            layer: string;
            /**
             * @description Seconds that it takes to fade out.
             * @default 0
             */
            fade?: number;
        };
        /** @description What the server sends as text on the WebSocket `/v1/worlds/{world}/stream`. */
        StreamMessage: components["schemas"]["WorldMessage"] | components["schemas"]["NodesMessage"] | components["schemas"]["NodesChangedMessage"] | components["schemas"]["PartsMessage"] | components["schemas"]["EventsMessage"] | components["schemas"]["EventsMissedMessage"] | components["schemas"]["PosesMessage"] | components["schemas"]["ResultMessage"] | components["schemas"]["ErrorMessage"];
        /** @description What a stream sends. In a `subscribe` message, what is left out stays. */
        Subscription: {
            /** @description Frames a second, at most. */
            rate?: number;
            /** @enum {string} */
            format?: "json" | "packed" | "compact";
            /** @description These and all below them. By default every node. */
            nodes?: string[] | null;
            /** @description Send only this many frames ahead of the client's acks. */
            window?: number | null;
            /** @description Also say what each node is: its authority, colliders or asset. */
            parts?: boolean;
            /** @description Also send both sides of the blend: targets, and the solver's poses. */
            layers?: boolean;
            /** @description Answer a command with only the id of what it acted on. */
            short?: boolean;
        };
        /** @description A node's pose target moves nothing. It comes once for each node and reason. */
        TargetUnusedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "target_unused";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /**
             * @description The target was written while the node had another authority, or the node is blended but has no body.
             * @enum {string}
             */
            reason: "not_blended" | "no_body";
            /** @description The cause and its fix, in words. */
            message: string;
        };
        Teleport: {
            position?: number[] | null;
            rotation?: number[] | null;
        };
        /** @description Teleport a character. */
        TeleportActorCommand: {
            /** @description On the floor under its hips. */
            position: number[];
            /** @description Radians about +Y, from +Z toward +X. By default it stays. */
            heading?: number | null;
            /** @constant */
            op: "teleport";
            actor: string;
        };
        /** @description Teleport a node. */
        TeleportCommand: {
            position?: number[] | null;
            rotation?: number[] | null;
            /** @constant */
            op: "teleport";
            node: string;
        };
        /** @description A running world could not keep up, and skipped some time. Only streams get it. */
        TimeDroppedEvent: {
            /** @constant */
            type: "time_dropped";
            step: number;
            /** @description Of the world's time. */
            seconds: number;
        };
        /** @description A pose that is local to the node's parent. A part that is left out is that of the pose before. */
        TimedPose: {
            /** @description In seconds of the world's time. */
            time: number;
            /** @description In metres. */
            position?: number[] | null;
            /** @description As `[x, y, z, w]`. */
            rotation?: number[] | null;
        };
        TransformSpec: {
            position?: number[] | null;
            rotation?: number[] | null;
            scale?: number[] | null;
            /** @description By rows, instead of the rest. */
            matrix?: number[][] | null;
        };
        /** @description Something has caught a simulated character's swinging foot, at `point`. */
        TrippedEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "tripped";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
            /** @description The id of the actor. */
            actor: string;
            /** @description The foot's role: `left_foot` or `right_foot`. The event's `node` is that bone's. */
            bone: string | number;
            /** @description The bone's index in the asset. */
            bone_index: number;
            /** @description Where it happened, in metres in world space. */
            point: number[];
        };
        /** @description A constraint that bends a limb to reach a goal. Set it on the limb's end. It turns the two joints above. */
        TwoBoneIK: {
            /**
             * @description How much of it shows, over the pose that the node would have without it.
             * @default 1
             */
            weight?: number;
            /**
             * @description Seconds to reach that weight, from 0 or from that of the one before.
             * @default 0
             */
            fade?: number;
            /** @description The node that is the goal. Give this or `point`. */
            source?: string | null;
            /** @description The goal, in metres in world space. */
            point?: number[] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "two_bone_ik";
            /** @description A point in world space, or a node, that the middle joint bends toward. */
            pole?: number[] | string | null;
            /** @description The node of the middle joint. By default the parent. */
            middle?: string | null;
            /** @description The node of the upper joint. By default the parent of the middle joint. */
            root?: string | null;
        };
        /** @description Change fields of an actor's controller. */
        UpdateControllerCommand: {
            clips?: components["schemas"]["GaitClipsPatch"] | null;
            step_height?: number | null;
            max_slope?: number | null;
            turn_speed?: number | null;
            acceleration?: number | null;
            radius?: number | null;
            fall_height?: number | null;
            /** @constant */
            op: "update_controller";
            actor: string;
        };
        /** @description Change a joint. */
        UpdateJointCommand: {
            limits?: number[] | null;
            motor?: components["schemas"]["MotorPatch"] | null;
            break_force?: number | null;
            break_torque?: number | null;
            collide?: boolean | null;
            stiffness?: number | null;
            damping?: number | null;
            rest_length?: number | null;
            /** @constant */
            op: "update_joint";
            joint: string;
        };
        /** @description Change a node. */
        UpdateNodeCommand: {
            parent?: string | null;
            /** @description Under the new parent, keep the world pose instead of the local one. */
            keep_world?: boolean;
            authority?: ("manual" | "animation" | "kinematic" | "physics" | "blended" | "constraint" | "network") | null;
            transform?: components["schemas"]["TransformSpec"] | null;
            pose_target?: components["schemas"]["Pose"] | null;
            /** @description Any fields of a body. */
            body?: components["schemas"]["BodyPatch"] | null;
            /** @constant */
            op: "update_node";
            node: string;
        };
        /** @description Change fields of an actor's ragdoll. */
        UpdateRagdollCommand: {
            mass?: number | null;
            fall_speed?: number | null;
            fall_distance?: number | null;
            auto_get_up?: boolean | null;
            get_up_clips?: components["schemas"]["GetUpClipsPatch"] | null;
            reflexes?: components["schemas"]["ReflexesPatch"] | null;
            friction?: number | null;
            group?: number | null;
            mask?: number | null;
            report_contacts?: boolean | null;
            bodies?: components["schemas"]["RagdollBody"][] | null;
            /** @constant */
            op: "update_ragdoll";
            actor: string;
        };
        /** @description A motion controller that moves and turns a node at a rate, in world space. */
        Velocity: {
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            type: "velocity";
            /** @description In m/s. */
            linear?: number[];
            /** @description In rad/s. */
            angular?: number[];
            /** @description In m/s². */
            acceleration?: number[];
            /** @description In rad/s². */
            angular_acceleration?: number[];
            /** @description A cap on its speed, in m/s. */
            max_speed?: number | null;
            /** @description A cap on its spin, in rad/s. */
            max_angular_speed?: number | null;
        };
        World: {
            step: number;
            time: number;
            checksum: string;
            id: string;
            gravity: number[];
            dt: number;
            substeps: number;
            iterations: number;
            ground: boolean;
            bounds: number;
            running: boolean;
            /** @description Null while it is paused. */
            time_scale: number | null;
            /** @description How many it has. Lists and new worlds leave this out, and the next two. */
            nodes?: number;
            actors?: number;
            /** @description The seconds that it has skipped, when it could not keep up. */
            dropped_time?: number;
        };
        WorldMessage: {
            step: number;
            time: number;
            /** @constant */
            type: "world";
            id: string;
            dt: number;
            running: boolean;
            time_scale: number | null;
        };
        WorldPage: {
            /** @description The `cursor` of the next page, or null on the last. */
            next: string | null;
            items: components["schemas"]["World"][];
        };
        /** @description A body's node is under a parent of zero scale, so it keeps its local pose and cannot follow the body. */
        ZeroScaleEvent: {
            /**
             * @description What happened. Later releases may add types, so ignore those that you do not know.
             * @constant
             */
            type: "zero_scale";
            /** @description The step that it happened in. The first is 1. */
            step: number;
            /** @description The id of the node. */
            node: string;
        };
        Command: components["schemas"]["CreateNodeCommand"] | components["schemas"]["UpdateNodeCommand"] | components["schemas"]["SetAuthorityCommand"] | components["schemas"]["SetPoseTargetCommand"] | components["schemas"]["SetPoseTargetsCommand"] | components["schemas"]["BlendCommand"] | components["schemas"]["ImpulseCommand"] | components["schemas"]["ForceCommand"] | components["schemas"]["BlastCommand"] | components["schemas"]["ShootCommand"] | components["schemas"]["TeleportCommand"] | components["schemas"]["SetClipCommand"] | components["schemas"]["ClearClipCommand"] | components["schemas"]["SetMotionVelocityCommand"] | components["schemas"]["SetMotionMoveToCommand"] | components["schemas"]["SetMotionRotateToCommand"] | components["schemas"]["SetMotionPathCommand"] | components["schemas"]["ClearMotionCommand"] | components["schemas"]["SetConstraintFollowCommand"] | components["schemas"]["SetConstraintLookAtCommand"] | components["schemas"]["SetConstraintTwoBoneIkCommand"] | components["schemas"]["SetConstraintChainIkCommand"] | components["schemas"]["ClearConstraintCommand"] | components["schemas"]["NetworkPosesCommand"] | components["schemas"]["ClearNetworkPosesCommand"] | components["schemas"]["CreateJointFixedCommand"] | components["schemas"]["CreateJointBallCommand"] | components["schemas"]["CreateJointHingeCommand"] | components["schemas"]["CreateJointSliderCommand"] | components["schemas"]["CreateJointSpringCommand"] | components["schemas"]["UpdateJointCommand"] | components["schemas"]["DeleteJointCommand"] | components["schemas"]["DeleteNodeCommand"] | components["schemas"]["CreateActorCommand"] | components["schemas"]["PlayCommand"] | components["schemas"]["StopCommand"] | components["schemas"]["SetRagdollCommand"] | components["schemas"]["UpdateRagdollCommand"] | components["schemas"]["BlendActorCommand"] | components["schemas"]["HitCommand"] | components["schemas"]["FallCommand"] | components["schemas"]["GetUpCommand"] | components["schemas"]["SetControllerCommand"] | components["schemas"]["UpdateControllerCommand"] | components["schemas"]["MoveCommand"] | components["schemas"]["JumpCommand"] | components["schemas"]["TeleportActorCommand"] | components["schemas"]["DeleteControllerCommand"] | components["schemas"]["AddSpringCommand"] | components["schemas"]["RemoveSpringCommand"] | components["schemas"]["DeleteRagdollCommand"] | components["schemas"]["DeleteActorCommand"];
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type Actor = components['schemas']['Actor'];
export type ActorPage = components['schemas']['ActorPage'];
export type ActorSummary = components['schemas']['ActorSummary'];
export type AddSpringCommand = components['schemas']['AddSpringCommand'];
export type Applied = components['schemas']['Applied'];
export type ArrivedEvent = components['schemas']['ArrivedEvent'];
export type Asset = components['schemas']['Asset'];
export type AssetClip = components['schemas']['AssetClip'];
export type AssetNode = components['schemas']['AssetNode'];
export type AssetPage = components['schemas']['AssetPage'];
export type AssetPose = components['schemas']['AssetPose'];
export type AssetSummary = components['schemas']['AssetSummary'];
export type AuthorityConflictEvent = components['schemas']['AuthorityConflictEvent'];
export type AxisJointState = components['schemas']['AxisJointState'];
export type Balance = components['schemas']['Balance'];
export type Balances = components['schemas']['Balances'];
export type BallJoint = components['schemas']['BallJoint'];
export type BasicJointState = components['schemas']['BasicJointState'];
export type Blast = components['schemas']['Blast'];
export type BlastCommand = components['schemas']['BlastCommand'];
export type Blend = components['schemas']['Blend'];
export type BlendActorCommand = components['schemas']['BlendActorCommand'];
export type BlendCommand = components['schemas']['BlendCommand'];
export type BlockedEvent = components['schemas']['BlockedEvent'];
export type Body = components['schemas']['Body'];
export type BodyHit = components['schemas']['BodyHit'];
export type BodyPatch = components['schemas']['BodyPatch'];
export type BodyRayHit = components['schemas']['BodyRayHit'];
export type BodySpec = components['schemas']['BodySpec'];
export type BodyStoppedEvent = components['schemas']['BodyStoppedEvent'];
export type Bone = components['schemas']['Bone'];
export type BoneBlend = components['schemas']['BoneBlend'];
export type BorrowedClip = components['schemas']['BorrowedClip'];
export type Box = components['schemas']['Box'];
export type Capsule = components['schemas']['Capsule'];
export type Cast = components['schemas']['Cast'];
export type Casts = components['schemas']['Casts'];
export type ChainIk = components['schemas']['ChainIK'];
export type ClearClipCommand = components['schemas']['ClearClipCommand'];
export type ClearConstraintCommand = components['schemas']['ClearConstraintCommand'];
export type ClearMotionCommand = components['schemas']['ClearMotionCommand'];
export type ClearNetworkPosesCommand = components['schemas']['ClearNetworkPosesCommand'];
export type ClipEndedEvent = components['schemas']['ClipEndedEvent'];
export type Collider = components['schemas']['Collider'];
export type CollisionEndEvent = components['schemas']['CollisionEndEvent'];
export type CollisionStartEvent = components['schemas']['CollisionStartEvent'];
export type CollisionStayEvent = components['schemas']['CollisionStayEvent'];
export type Controller = components['schemas']['Controller'];
export type ControllerPatch = components['schemas']['ControllerPatch'];
export type ControllerSpec = components['schemas']['ControllerSpec'];
export type ConvexHull = components['schemas']['ConvexHull'];
export type CreateActorCommand = components['schemas']['CreateActorCommand'];
export type CreateJointBallCommand = components['schemas']['CreateJointBallCommand'];
export type CreateJointFixedCommand = components['schemas']['CreateJointFixedCommand'];
export type CreateJointHingeCommand = components['schemas']['CreateJointHingeCommand'];
export type CreateJointSliderCommand = components['schemas']['CreateJointSliderCommand'];
export type CreateJointSpringCommand = components['schemas']['CreateJointSpringCommand'];
export type CreateNodeCommand = components['schemas']['CreateNodeCommand'];
export type Cylinder = components['schemas']['Cylinder'];
export type DeleteActorCommand = components['schemas']['DeleteActorCommand'];
export type DeleteControllerCommand = components['schemas']['DeleteControllerCommand'];
export type DeleteJointCommand = components['schemas']['DeleteJointCommand'];
export type DeleteNodeCommand = components['schemas']['DeleteNodeCommand'];
export type DeleteRagdollCommand = components['schemas']['DeleteRagdollCommand'];
export type Deleted = components['schemas']['Deleted'];
export type Done = components['schemas']['Done'];
export type Drive = components['schemas']['Drive'];
export type DrivePatch = components['schemas']['DrivePatch'];
export type ErrorMessage = components['schemas']['ErrorMessage'];
export type Event = components['schemas']['Event'];
export type EventsMessage = components['schemas']['EventsMessage'];
export type EventsMissedMessage = components['schemas']['EventsMissedMessage'];
export type Fall = components['schemas']['Fall'];
export type FallCommand = components['schemas']['FallCommand'];
export type FellEvent = components['schemas']['FellEvent'];
export type FixedJoint = components['schemas']['FixedJoint'];
export type Follow = components['schemas']['Follow'];
export type FollowPath = components['schemas']['FollowPath'];
export type Footstep = components['schemas']['Footstep'];
export type Force = components['schemas']['Force'];
export type ForceCommand = components['schemas']['ForceCommand'];
export type Fork = components['schemas']['Fork'];
export type FullPose = components['schemas']['FullPose'];
export type GaitClips = components['schemas']['GaitClips'];
export type GaitClipsPatch = components['schemas']['GaitClipsPatch'];
export type GetUpClips = components['schemas']['GetUpClips'];
export type GetUpClipsPatch = components['schemas']['GetUpClipsPatch'];
export type GetUpCommand = components['schemas']['GetUpCommand'];
export type GotUpEvent = components['schemas']['GotUpEvent'];
export type Health = components['schemas']['Health'];
export type HeightField = components['schemas']['HeightField'];
export type HingeJoint = components['schemas']['HingeJoint'];
export type Hit = components['schemas']['Hit'];
export type HitCommand = components['schemas']['HitCommand'];
export type HitEvent = components['schemas']['HitEvent'];
export type Impulse = components['schemas']['Impulse'];
export type ImpulseCommand = components['schemas']['ImpulseCommand'];
export type Inferred = components['schemas']['Inferred'];
export type Joint = components['schemas']['Joint'];
export type JointBrokenEvent = components['schemas']['JointBrokenEvent'];
export type JointPage = components['schemas']['JointPage'];
export type JointPatch = components['schemas']['JointPatch'];
export type Jump = components['schemas']['Jump'];
export type JumpCommand = components['schemas']['JumpCommand'];
export type Key = components['schemas']['Key'];
export type Keyframes = components['schemas']['Keyframes'];
export type KeyframesEndedEvent = components['schemas']['KeyframesEndedEvent'];
export type LandedEvent = components['schemas']['LandedEvent'];
export type Layer = components['schemas']['Layer'];
export type LimbHit = components['schemas']['LimbHit'];
export type LimbRayHit = components['schemas']['LimbRayHit'];
export type LookAt = components['schemas']['LookAt'];
export type Mesh = components['schemas']['Mesh'];
export type MotionEndedEvent = components['schemas']['MotionEndedEvent'];
export type Motor = components['schemas']['Motor'];
export type MotorPatch = components['schemas']['MotorPatch'];
export type Move = components['schemas']['Move'];
export type MoveCommand = components['schemas']['MoveCommand'];
export type MoveTo = components['schemas']['MoveTo'];
export type NetworkPoses = components['schemas']['NetworkPoses'];
export type NetworkPosesCommand = components['schemas']['NetworkPosesCommand'];
export type NewActor = components['schemas']['NewActor'];
export type NewNode = components['schemas']['NewNode'];
export type NewRecording = components['schemas']['NewRecording'];
export type NewSnapshot = components['schemas']['NewSnapshot'];
export type NewWorld = components['schemas']['NewWorld'];
export type Node = components['schemas']['Node'];
export type NodePage = components['schemas']['NodePage'];
export type NodePatch = components['schemas']['NodePatch'];
export type NodesChangedMessage = components['schemas']['NodesChangedMessage'];
export type NodesMessage = components['schemas']['NodesMessage'];
export type Nothing = components['schemas']['Nothing'];
export type Order = components['schemas']['Order'];
export type Overlap = components['schemas']['Overlap'];
export type OverlapQuery = components['schemas']['OverlapQuery'];
export type Overlaps = components['schemas']['Overlaps'];
export type Part = components['schemas']['Part'];
export type PartActor = components['schemas']['PartActor'];
export type PartBody = components['schemas']['PartBody'];
export type PartCapsule = components['schemas']['PartCapsule'];
export type PartsMessage = components['schemas']['PartsMessage'];
export type PlaceActor = components['schemas']['PlaceActor'];
export type PlayClip = components['schemas']['PlayClip'];
export type PlayCommand = components['schemas']['PlayCommand'];
export type Playback = components['schemas']['Playback'];
export type Pose = components['schemas']['Pose'];
export type PosedNode = components['schemas']['PosedNode'];
export type Poses = components['schemas']['Poses'];
export type PosesMessage = components['schemas']['PosesMessage'];
export type Problem = components['schemas']['Problem'];
export type Ragdoll = components['schemas']['Ragdoll'];
export type RagdollBody = components['schemas']['RagdollBody'];
export type RagdollJoint = components['schemas']['RagdollJoint'];
export type RagdollPatch = components['schemas']['RagdollPatch'];
export type RagdollSpec = components['schemas']['RagdollSpec'];
export type Ray = components['schemas']['Ray'];
export type RaycastQuery = components['schemas']['RaycastQuery'];
export type RaycastsQuery = components['schemas']['RaycastsQuery'];
export type Rays = components['schemas']['Rays'];
export type RebasedEvent = components['schemas']['RebasedEvent'];
export type Recording = components['schemas']['Recording'];
export type RecoveredEvent = components['schemas']['RecoveredEvent'];
export type Reflexes = components['schemas']['Reflexes'];
export type ReflexesPatch = components['schemas']['ReflexesPatch'];
export type RemoveSpring = components['schemas']['RemoveSpring'];
export type RemoveSpringCommand = components['schemas']['RemoveSpringCommand'];
export type RenameSnapshot = components['schemas']['RenameSnapshot'];
export type ResimulatedEvent = components['schemas']['ResimulatedEvent'];
export type Restore = components['schemas']['Restore'];
export type Result = components['schemas']['Result'];
export type ResultMessage = components['schemas']['ResultMessage'];
export type RotateTo = components['schemas']['RotateTo'];
export type Run = components['schemas']['Run'];
export type SensorEnterEvent = components['schemas']['SensorEnterEvent'];
export type SensorExitEvent = components['schemas']['SensorExitEvent'];
export type SetAuthority = components['schemas']['SetAuthority'];
export type SetAuthorityCommand = components['schemas']['SetAuthorityCommand'];
export type SetClipCommand = components['schemas']['SetClipCommand'];
export type SetConstraintChainIkCommand = components['schemas']['SetConstraintChainIkCommand'];
export type SetConstraintFollowCommand = components['schemas']['SetConstraintFollowCommand'];
export type SetConstraintLookAtCommand = components['schemas']['SetConstraintLookAtCommand'];
export type SetConstraintTwoBoneIkCommand = components['schemas']['SetConstraintTwoBoneIkCommand'];
export type SetControllerCommand = components['schemas']['SetControllerCommand'];
export type SetMotionMoveToCommand = components['schemas']['SetMotionMoveToCommand'];
export type SetMotionPathCommand = components['schemas']['SetMotionPathCommand'];
export type SetMotionRotateToCommand = components['schemas']['SetMotionRotateToCommand'];
export type SetMotionVelocityCommand = components['schemas']['SetMotionVelocityCommand'];
export type SetPoseTarget = components['schemas']['SetPoseTarget'];
export type SetPoseTargetCommand = components['schemas']['SetPoseTargetCommand'];
export type SetPoseTargets = components['schemas']['SetPoseTargets'];
export type SetPoseTargetsCommand = components['schemas']['SetPoseTargetsCommand'];
export type SetRagdollCommand = components['schemas']['SetRagdollCommand'];
export type SettledEvent = components['schemas']['SettledEvent'];
export type Shoot = components['schemas']['Shoot'];
export type ShootCommand = components['schemas']['ShootCommand'];
export type Short = components['schemas']['Short'];
export type ShortResult = components['schemas']['ShortResult'];
export type SliderJoint = components['schemas']['SliderJoint'];
export type SlippedEvent = components['schemas']['SlippedEvent'];
export type SnapshotPage = components['schemas']['SnapshotPage'];
export type SnapshotSummary = components['schemas']['SnapshotSummary'];
export type Sphere = components['schemas']['Sphere'];
export type SphereCast = components['schemas']['SphereCast'];
export type SphereCastQuery = components['schemas']['SphereCastQuery'];
export type Spring = components['schemas']['Spring'];
export type SpringCollider = components['schemas']['SpringCollider'];
export type SpringJoint = components['schemas']['SpringJoint'];
export type SpringJointState = components['schemas']['SpringJointState'];
export type SpringSpec = components['schemas']['SpringSpec'];
export type Step = components['schemas']['Step'];
export type Stepped = components['schemas']['Stepped'];
export type SteppedEvent = components['schemas']['SteppedEvent'];
export type StopCommand = components['schemas']['StopCommand'];
export type StopLayer = components['schemas']['StopLayer'];
export type StreamMessage = components['schemas']['StreamMessage'];
export type Subscription = components['schemas']['Subscription'];
export type TargetUnusedEvent = components['schemas']['TargetUnusedEvent'];
export type Teleport = components['schemas']['Teleport'];
export type TeleportActorCommand = components['schemas']['TeleportActorCommand'];
export type TeleportCommand = components['schemas']['TeleportCommand'];
export type TimeDroppedEvent = components['schemas']['TimeDroppedEvent'];
export type TimedPose = components['schemas']['TimedPose'];
export type TransformSpec = components['schemas']['TransformSpec'];
export type TrippedEvent = components['schemas']['TrippedEvent'];
export type TwoBoneIk = components['schemas']['TwoBoneIK'];
export type UpdateControllerCommand = components['schemas']['UpdateControllerCommand'];
export type UpdateJointCommand = components['schemas']['UpdateJointCommand'];
export type UpdateNodeCommand = components['schemas']['UpdateNodeCommand'];
export type UpdateRagdollCommand = components['schemas']['UpdateRagdollCommand'];
export type Velocity = components['schemas']['Velocity'];
export type World = components['schemas']['World'];
export type WorldMessage = components['schemas']['WorldMessage'];
export type WorldPage = components['schemas']['WorldPage'];
export type ZeroScaleEvent = components['schemas']['ZeroScaleEvent'];
export type Command = components['schemas']['Command'];
export type $defs = Record<string, never>;
export interface operations {
    step: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Step"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Stepped"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_worlds: {
        parameters: {
            query?: {
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorldPage"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_world: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewWorld"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["World"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_world: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["World"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_world: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    apply_commands: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Command"][];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Applied"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_poses: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Poses"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    run: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Run"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["World"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    pause: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["World"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_nodes: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: number;
                limit?: number;
            };
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NodePage"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_node: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewNode"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_node: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_node: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    update_node: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NodePatch"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_joints: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: number;
                limit?: number;
            };
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["JointPage"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_joint: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["FixedJoint"] | components["schemas"]["BallJoint"] | components["schemas"]["HingeJoint"] | components["schemas"]["SliderJoint"] | components["schemas"]["SpringJoint"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Joint"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_joint: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
                joint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Joint"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_joint: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                joint: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    update_joint: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                joint: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["JointPatch"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Joint"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_actors: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: number;
                limit?: number;
            };
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ActorPage"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_actor: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewActor"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_actor: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_actor: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_authority: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetAuthority"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_pose_target: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["SetPoseTarget"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_pose_targets: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetPoseTargets"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    blend_node: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Blend"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    impulse: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Impulse"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    force: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Force"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    blast: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Blast"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    shoot: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Shoot"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Cast"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    teleport_node: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Teleport"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_clip: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Keyframes"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    clear_clip: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_motion: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Velocity"] | components["schemas"]["MoveTo"] | components["schemas"]["RotateTo"] | components["schemas"]["FollowPath"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    clear_motion: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_constraint: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Follow"] | components["schemas"]["LookAt"] | components["schemas"]["TwoBoneIK"] | components["schemas"]["ChainIK"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    clear_constraint: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    network_poses: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NetworkPoses"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Node"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    clear_network_poses: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                node: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    play: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["PlayClip"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    stop: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StopLayer"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_ragdoll: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RagdollSpec"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_ragdoll: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["RagdollSpec"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Short"] | components["schemas"]["RagdollSpec"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_ragdoll: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    update_ragdoll: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["RagdollPatch"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Short"] | components["schemas"]["RagdollSpec"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    blend_actor: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["BoneBlend"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    hit: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Hit"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    fall: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Fall"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_up: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Nothing"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_controller: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ControllerSpec"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    set_controller: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ControllerSpec"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Short"] | components["schemas"]["ControllerSpec"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_controller: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    update_controller: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["ControllerPatch"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Short"] | components["schemas"]["ControllerSpec"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    move: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Move"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    jump: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Jump"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    teleport_actor: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PlaceActor"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    add_spring: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SpringSpec"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    remove_spring: {
        parameters: {
            query?: {
                /** @description Answer with only the id of what was acted on. */
                short?: boolean;
            };
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                actor: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["RemoveSpring"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Actor"] | components["schemas"]["Short"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_balance: {
        parameters: {
            query: {
                /** @description An actor that has a ragdoll. It can be repeated. */
                actor: string[];
            };
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Balances"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    raycast: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Ray"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Cast"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    raycasts: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Rays"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Casts"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sphere_cast: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SphereCast"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Cast"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    overlap: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Overlap"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Overlaps"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_snapshots: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: number;
                limit?: number;
            };
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SnapshotPage"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    take_snapshot: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewSnapshot"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SnapshotSummary"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    restore: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Restore"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["World"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_snapshot: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
                snapshot: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SnapshotSummary"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_snapshot: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
                snapshot: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    rename_snapshot: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                snapshot: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RenameSnapshot"];
            };
        };
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SnapshotSummary"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    fork: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
                snapshot: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["Fork"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["World"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    export_snapshot: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
                snapshot: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The file. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                    "application/zip": string;
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    import_snapshot: {
        parameters: {
            query?: {
                id?: string;
            };
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SnapshotSummary"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    import_world: {
        parameters: {
            query?: {
                id?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["World"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_recording: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recording"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    start_recording: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewRecording"];
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recording"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_recording: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    stop_recording: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Recording"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    download_take: {
        parameters: {
            query?: {
                /** @description Write this actor alone. */
                actor?: string;
                /** @description Frames a second. By default one for each step. */
                fps?: number;
                /** @description Leave out what is before this many seconds. */
                start?: number;
                /** @description Leave out what is after this many seconds. */
                end?: number;
                /** @description For glTF: drop keys, moving nothing by more than this many metres. */
                tolerance?: number;
                /** @description For glTF: the animation's name. */
                name?: string;
                format?: "glb" | "vrma" | "bvh" | "npz";
            };
            header?: never;
            path: {
                world: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The file. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                    "model/gltf-binary": string;
                    "text/plain": string;
                    "application/zip": string;
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_assets: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                cursor?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AssetPage"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    upload_asset: {
        parameters: {
            query?: {
                up_axis?: "x" | "y" | "z" | "-x" | "-y" | "-z";
                /** @description Without it, a BVH figure stands 1.75 m. */
                unit?: "m" | "dm" | "cm" | "mm" | "in" | "ft";
                /** @description Whether BVH position channels replace a joint's OFFSET or add to it. */
                position_channels?: "replace" | "add";
                /** @description Where a BVH file's floor is on its up axis, in its own units. */
                floor?: number;
                /** @description Of the file's text, such as shift_jis or gbk. */
                encoding?: string;
                /** @description By default, the one that the glTF file displays. */
                scene?: number | "all";
                /** @description glTF extensions to read the file without. */
                ignore_extensions?: string[];
                /** @description `ROLE=BONE` for a role that is found wrongly, or `ROLE=` for none. It can be repeated. */
                role?: string[];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Successful Response */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Asset"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_asset: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                asset: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Asset"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_asset: {
        parameters: {
            query?: never;
            header?: {
                /** @description A request that repeats a key gets the first answer, and does nothing. */
                "Idempotency-Key"?: string;
            };
            path: {
                asset: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_asset_pose: {
        parameters: {
            query?: {
                /** @description A name or an index. Without it, the rest pose. */
                clip?: string;
                time?: number;
            };
            header?: never;
            path: {
                asset: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AssetPose"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_asset_model: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                asset: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The file. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": string;
                    "model/gltf-binary": string;
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    healthz: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Successful Response */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description Refused, with nothing changed. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description It could not be done, and nothing has changed. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
