#!/usr/bin/env bash
# A crate rides its target upward, is let go in mid-air, lands, and is faded back. Start `poseblend serve` first.
set -euo pipefail
server=${1:-http://127.0.0.1:8000}
world=$server/v1/worlds/example-$$

send() { curl --silent --show-error --fail-with-body -X "$1" "$2" -H 'Content-Type: application/json' -d "${3:-}"; }
step() { echo "$1: $(send POST "$world/step" "$2" | grep -o '"position":[^]]*]')"; }

send POST "$server/v1/worlds" "{\"id\": \"example-$$\", \"ground\": true}" >/dev/null
send POST "$world/nodes" '{
  "id": "crate", "authority": "blended", "transform": {"position": [0, 0.5, 0]}, "pose_target": {},
  "body": {"type": "kinematic-position", "physics_weight": 0, "animation_weight": 1,
           "colliders": [{"shape": {"type": "box", "size": [1, 1, 1]}}]}}' >/dev/null

send PUT "$world/nodes/crate/pose-target" '{"position": [0, 2.5, 0], "duration": 1}' >/dev/null
step "carried" '{"steps": 30, "poses": true}'

send POST "$world/nodes/crate/blend" '{"physics_weight": 1, "fade": 0.1, "body_type": "dynamic"}' >/dev/null
step "still rising" '{"steps": 12, "poses": true}'
step "landed" '{"steps": 150, "poses": true}'

send POST "$world/nodes/crate/blend" '{"physics_weight": 0, "fade": 0.5, "body_type": "kinematic-position"}' >/dev/null
step "half way back" '{"steps": 15, "poses": true}'
step "back" '{"steps": 15, "poses": true}'

send DELETE "$world"
