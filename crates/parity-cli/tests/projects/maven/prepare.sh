# shellcheck shell=bash
cp -R "$PROJECTS/gradle/app/src" .
mkdir .mvn
echo '<settings><mirrors><mirror><id>debian</id><mirrorOf>*</mirrorOf><url>file:///usr/share/maven-repo</url></mirror></mirrors></settings>' >.mvn/settings.xml
printf '%s\n' --settings=.mvn/settings.xml "-Dmaven.repo.local=$PWD/.git/maven" >.mvn/maven.config
