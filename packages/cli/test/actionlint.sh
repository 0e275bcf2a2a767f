#!/usr/bin/env bash
# Lints each kind of workflow that `jidoka init` writes. Usage, after a build: actionlint.sh PATH_TO_ACTIONLINT
set -euo pipefail
actionlint=$(realpath "$(command -v "${1:?Pass the path of actionlint.}")")
jidoka=$(realpath "$(dirname "$0")/../bin/jidoka.js")
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT

# The project's folder, then its lock file. Without one, the project does not depend on jidoka.
lint() {
  local repo
  repo=$(mktemp -d "$home/repo.XXXX")
  git init -q -b main "$repo"
  mkdir -p "$repo/$1"
  (
    cd "$repo/$1"
    if [ $# -gt 1 ]; then
      echo '{ "devDependencies": { "jidoka": "*" } }' > package.json
      touch "${@:2}"
    fi
    node "$jidoka" init --yes --ci github > /dev/null
    cd "$repo"
    "$actionlint" .github/workflows/*.yml
  )
}

lint .
lint . package-lock.json
lint . yarn.lock .yarnrc.yml
lint . bun.lock
lint 'apps/the shop' pnpm-lock.yaml
echo 'The generated workflows pass actionlint.'
