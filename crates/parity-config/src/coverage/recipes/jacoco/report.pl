# Prints JaCoCo's XML as LCOV. A file is named by its package, as in `org/example/App.java`.
use strict;
use warnings;

local $/ = '</package>';
while (my $package = <STDIN>) {
    my ($folder) = $package =~ /<package name="([^"]*)"/ or next;
    my (%functions, $index);
    while ($package =~ m{<class name="(?:[^"]*/)?([^"]*)" sourcefilename="([^"]*)">(.*?)</class>}gs) {
        my ($class, $file, $methods) = ($1, $2, $3);
        while ($methods =~ m{<method name="([^"]*)" desc="[^"]*" line="(\d+)">.*?type="METHOD" missed="\d+" covered="(\d+)"}gs) {
            my ($name, $line, $hits) = ($1, $2, $3);
            # A lambda or an anonymous class is part of the method that it stands in.
            next if $name =~ /^lambda\$/ || $class =~ /\$\d/;
            $name =~ s/&lt;(\w+)&gt;/<$1>/;
            $index++;
            $functions{$file} .= "FNL:$index,$line\nFNA:$index,$hits,$class.$name\n";
        }
    }
    while ($package =~ m{<sourcefile name="([^"]*)">(.*?)</sourcefile>}gs) {
        my ($file, $lines) = ($1, $2);
        print 'SF:', join('/', grep { length } $folder, $file), "\n", $functions{$file} // '';
        print "DA:$1,$2\n" while $lines =~ /<line nr="(\d+)" mi="\d+" ci="(\d+)"/g;
        print "end_of_record\n";
    }
}
