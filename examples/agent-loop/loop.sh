#!/bin/sh
# Usage: ./loop.sh TASK AGENT...    The agent reads its prompt on stdin.
# Exit 0: done. Exit 1: a person must take over. Exit 2: could not judge.
task=${1:?Give the task, then the command of the agent.}
shift
: "${1:?Give the command of the agent, such as: claude -p}"
start=$(git rev-parse HEAD) || exit 2
feedback=

for round in $(seq "${ROUNDS:-3}"); do
  printf '%s\n\n%s\n' "$task" "$feedback" | "$@"

  failures=$(npm test 2>&1) && failures= || failures="The tests fail: $failures"
  findings=$(node_modules/.bin/jidoka ci --base "$start" --format agent)
  case $? in 0) findings= ;; 1) [ -n "$findings" ] || exit 2 ;; *) exit 2 ;; esac

  feedback=$(printf '%s\n%s' "$failures" "$findings")
  [ -z "$feedback" ] && echo "Done in round $round." && exit 0
done

printf 'A person must take over. After round %s this is left:\n%s\n' "$round" "$feedback" >&2
exit 1
