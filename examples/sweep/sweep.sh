#!/bin/sh
# Has $AGENT carry out one brief, and opens a pull request if the brief's own command then passes.
set -eu
PATH="$PWD/node_modules/.bin:$PATH"

# One at a time: an open pull request would get the same brief again.
[ -z "$(gh pr list --head jidoka-sweep --json number --jq '.[].number')" ] || exit 0
work=$(jidoka sweep --format json)
field() { printf '%s' "$work" | node -p "JSON.parse(fs.readFileSync(0)).$1 ?? ''"; }
[ -n "$(field brief)" ] || exit 0

git switch -qC jidoka-sweep
field brief | sh -c "$AGENT"
sh -c "$(field command)"
npm test

git add -A
git -c user.name=jidoka-sweep -c user.email=sweep@example.com commit -qm "Repair $(field 'findings[0].rule') findings"
git push -q --force origin jidoka-sweep
field brief | gh pr create --fill --body-file -
