import json
import sys

from packaging.specifiers import SpecifierSet
from packaging.version import Version

for line in sys.stdin:
    call = json.loads(line)
    try:
        version, wanted = Version(call["version"]), SpecifierSet(call["wanted"])
        print(json.dumps({"normal": str(version), "fits": wanted.contains(version, True)}), flush=True)
    except ValueError:
        print(json.dumps({"error": "invalid"}), flush=True)
