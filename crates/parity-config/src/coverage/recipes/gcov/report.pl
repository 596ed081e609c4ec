# Prints gcov's JSON, of which each line is one object file's, as LCOV.
use strict;
use warnings;
use File::Spec;
use JSON::PP;

while (my $line = <STDIN>) {
    next unless $line =~ /^\{/;
    my $object = JSON::PP->new->decode($line);
    for my $file (@{ $object->{files} }) {
        print 'SF:', File::Spec->rel2abs($file->{file}, $object->{current_working_directory}), "\n";
        my $index = 0;
        for my $function (@{ $file->{functions} }) {
            $index++;
            print "FNL:$index,$function->{start_line},$function->{end_line}\n";
            print "FNA:$index,$function->{execution_count},$function->{demangled_name}\n";
        }
        print "DA:$_->{line_number},$_->{count}\n" for @{ $file->{lines} };
        print "end_of_record\n";
    }
}
