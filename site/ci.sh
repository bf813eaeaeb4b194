#!/usr/bin/env bash
# Every check of the site: lint, types, the build, and the tests in two browsers.
# It needs Node, Python, `chromium`, `firefox-esr` and `mypy` on PATH, and the Python must have openai.
set -euo pipefail
cd "$(dirname "$0")"
export SITE_BASE=/a/sub-path/

npm ci
(
  npm run --silent lint
  npm run --silent types
  mypy --config-file python/mypy.ini --cache-dir .cache/mypy python/workbench
) &
checks=$!
trap wait EXIT
npm run --silent build
wait $checks
npm run --silent test
