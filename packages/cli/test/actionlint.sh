#!/usr/bin/env bash
# Lints each kind of workflow that `jidoka init` writes. Usage, after a build: actionlint.sh PATH_TO_ACTIONLINT
set -euo pipefail
actionlint=$(realpath "$(command -v "${1:?Pass the path of actionlint.}")")
jidoka=$(realpath "$(dirname "$0")/../bin/jidoka.js")
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT

# The project's folder, then how it depends on jidoka, if it does.
lint() {
  local repo
  repo=$(mktemp -d "$home/repo.XXXX")
  git init -q -b main "$repo"
  mkdir -p "$repo/$1"
  (
    cd "$repo/$1"
    if [ $# -gt 1 ]; then
      echo "{ \"devDependencies\": { \"jidoka\": \"$2\" } }" > package.json
      touch jidoka.tgz go.mod pyproject.toml
    fi
    node "$jidoka" init --yes --ci github > /dev/null
    cd "$repo"
    "$actionlint" .github/workflows/*.yml
  )
}

lint .
lint . file:jidoka.tgz
lint 'apps/the shop' 1.0.0
echo 'The generated workflows pass actionlint.'
