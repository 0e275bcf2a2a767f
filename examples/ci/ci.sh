#!/bin/sh
# Usage: ./ci.sh [BASE]. The clone must reach back to BASE.
set -e
npm test
node_modules/.bin/jidoka ci --base "${1:-origin/main}"
