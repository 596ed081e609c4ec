# shellcheck shell=bash
# The runner has another Python than this machine, and these packages serve any.
python3 -m pip download --quiet --dest "$WHEELS" click pytest setuptools
