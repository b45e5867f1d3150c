"""The words that riggers name bones with. Each line is a meaning, then the words for it.

`shoulder`, `hip`, `arm` and `leg` mean different bones in different conventions, so they stay as vague as they are.
"""

_PARTS = """
hips: hips pelvis bassin becken cadera caderas bacino quadril kosi koshi 下半身 腰 骨盤 骨盆 盆骨 臀
spine: spine abdomen waist belly tummy stomach lumbar vertebra sebo colonne columna 上半身 脊椎 脊柱 背骨
chest: chest thorax ribs ribcage poitrine pecho brust 胸
torso: torso body trunk torse tronc corps cuerpo rumpf 胴
neck: neck cervical cou hals cuello collo pescoco kubi 首 脖 颈
head: head skull cranium tete kopf cabeza cabeca testa atama 頭 头
clavicle: clavicle collar collarbone clav scapula clavicule clavicula sako 鎖骨 锁骨
shoulder: shoulder shldr shld epaule schulter hombro ombro spalla kata 肩
arm: arm bras brazo braco braccio ude 腕 臂
upper_arm: humerus bicep biceps oberarm 上腕 上臂 大臂
lower_arm: radius ulna avantbras unterarm antebrazo antebraco avambraccio 前腕 前臂 小臂 下腕
elbow: elbow coude ellbogen codo cotovelo gomito hiji ひじ 肘
hand: hand wrist fist poignet main mano mao muneca tekubi 手首 手腕 手
palm: palm carpal metacarpal
hip: hip
leg: leg jambe bein pierna perna gamba ashi asi 足 脚 腿
upper_leg: thigh femur cuisse oberschenkel muslo coxa coscia momo 大腿 太もも
lower_leg: shin calf tibia crus shank mollet unterschenkel pantorrilla canela sune 小腿 すね
knee: knee genou knie rodilla joelho ginocchio hiza ひざ 膝
foot: foot ankle pied cheville fuss pie piede tobillo ashikubi 足首 脚踝
toe: toe toes ball orteil zeh つま先 足先 脚趾
thumb: thumb 親指 拇指
index: index pointer 人指 人差指 食指
middle: middle 中指
ring: ring 薬指 无名指
little: little pinky pinkie 小指
finger: finger fingers digit 指
wing: wing aile flugel 翼 羽
tail: tail queue 尻尾 尾
"""
_MARKS = """
left: left l lf lt lft gauche links izquierdo izquierda izq esquerdo esquerda sinistro sinistra hidari 左
right: right r rt rgt droit droite rechts derecho derecha der direito direita destro destra migi 右
upper: upper up upr
lower: lower low lo lwr down
fore: fore avant
front: front
hind: hind rear
back: back
end: end tip top nub leaf site marker 先
helper: twist roll part share corrective correction helper adj sub bendy ribbon offset cancel 捩 キャンセル
control: ik fk ctrl ctl control pole target effector mch org tweak assimp socket slot attach dummy ダミー
control: weapon sword shield gun rifle prop item arme epee bouclier waffe schwert arma espada escudo spada 武器
filler: def deform bone bn joint jnt jt j bip bind skin base bend mid center centre c m b mixamorig
"""
# Two words that make one meaning, in either order.
COMPOUNDS = {
    ("upper", "arm"): "upper_arm",
    ("lower", "arm"): "lower_arm",
    ("fore", "arm"): "lower_arm",
    ("upper", "leg"): "upper_leg",
    ("lower", "leg"): "lower_leg",
    ("lower", "torso"): "hips",
    ("upper", "torso"): "chest",
}


def _meanings(table: str) -> dict[str, str]:
    lines = (line.split(": ") for line in table.strip().splitlines())
    return {word: meaning for meaning, words in lines for word in words.split()}


PARTS, MARKS = _meanings(_PARTS), _meanings(_MARKS)
