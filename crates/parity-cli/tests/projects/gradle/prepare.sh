# shellcheck shell=bash
cat >>app/build.gradle <<'GRADLE'
repositories { maven { url = 'file:///usr/share/maven-repo' } }
GRADLE
