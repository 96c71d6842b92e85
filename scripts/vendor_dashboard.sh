#!/usr/bin/env bash
# Refreshes the dashboard's libraries from their makers' npm packages. Change a version, then run it.
set -euo pipefail
cd "$(dirname "$0")/../app/dashboard/static/vendor"

# vendor PACKAGE VERSION FILE...
vendor() {
  local package=$1 version=$2 archive
  shift 2
  rm -rf "$package"
  mkdir "$package"
  archive=$(npm pack --silent "$package@$version")
  for file in "$@"; do
    tar -xzOf "$archive" "package/$file" >"$package/$(basename "$file")"
  done
  rm "$archive"
}

vendor uplot 1.6.32 LICENSE dist/uPlot.iife.min.js dist/uPlot.min.css
vendor swagger-ui-dist 5.36.0 LICENSE NOTICE swagger-ui.css swagger-ui-bundle.js{,.LICENSE.txt}
