#!/usr/bin/env bash
# Checks the format, lint and types of the report's page and of its browser test.
set -euo pipefail
cd "$(dirname "$0")"

./install_tools.sh
export PATH=$PWD/node_modules/.bin:$PATH
cd ../..
prettier --config cooker/report/package.json --log-level warn --check \
    'cooker/report/**/*.{js,mjs,ts,css,html}' 'tests/report/*.mjs'
eslint --config cooker/report/eslint.config.mjs cooker/report tests/report
tsc -p cooker/report/page
tsc -p tests/report
