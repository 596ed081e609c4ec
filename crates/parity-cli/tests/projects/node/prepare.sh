# shellcheck shell=bash
cp -RL /usr/share/nodejs/minimist minimist
tar -czf minimist.tgz minimist
rm -r minimist
npm install --offline --no-audit --package-lock-only ./minimist.tgz
