#!/bin/sh
# Stores the schedule, then asks for a file to be fetched and its lines counted.
# Usage: submit.sh FILE [ID], where both hold only letters, digits, dots and dashes. One id is one
# job, so by default it names the file and the day.
set -eu
api() {
  curl -sS --fail-with-body -X "$1" "${REPRISE_URL:-http://127.0.0.1:8080}$2" -d "$3" \
    -H "Authorization: Bearer ${REPRISE_API_TOKEN:-$(cat .reprise/token)}" \
    -H 'Content-Type: application/json'
  echo
}

api PUT /v1/policies/retry4times '{"backoff": "steps(2x10s, 2x60s)", "retryOn": ["exit-75"]}'
api POST /v1/queues/default/jobs '{
  "id": "'"${2:-$1-$(date +%F)}"'", "type": "fetch-file", "value": {"text": "'"$1"'"},
  "attemptsMade": 0, "policy": {"name": "retry4times"}, "then": ["count-lines"]
}'
