# Fills paragraphs of text to a width.
use strict;
use warnings;
no warnings 'newline';

sub bug { ($ENV{BUG} // '') eq $_[0] }
sub fail { print STDERR "reflow: $_[1]\n"; exit $_[0] }

my $help = <<'END';
Usage: reflow [OPTIONS] [FILE]...

Fills the paragraphs of each file, or of standard input. A blank line ends a paragraph.

Options:
  -w, --width N      The most characters in a line, from 1 to 1000 [default: 72]
  -p, --prefix TEXT  Begin each line with this, which counts toward the width
  -s, --split-only   Break long lines, and do not join short ones
  -h, --help         Print this help
END

my ($width, $prefix, $split_only, @files) = (72, '');
while (defined(my $arg = shift @ARGV)) {
    my $value = sub { shift(@ARGV) // fail(2, "$arg needs a value") };
    if    ($arg =~ /^(-h|--help)\z/)       { print $help; exit }
    elsif ($arg =~ /^(-w|--width)\z/)      { $width = $value->() }
    elsif ($arg =~ /^(-p|--prefix)\z/)     { $prefix = $value->() }
    elsif ($arg =~ /^(-s|--split-only)\z/) { $split_only = 1 }
    elsif ($arg =~ /^-./s)                 { fail(2, "unknown option $arg") }
    else                                   { push @files, $arg }
}
fail(2, "invalid width '$width'") if $width !~ /^\d+\z/ || $width < 1 || $width > 1000;

sub columns {
    my ($text) = @_;
    utf8::decode($text) unless bug('width-in-bytes');
    return length $text;
}

my @words;

sub flush {
    while (defined(my $line = shift @words)) {
        my $room = $width - columns($prefix) - (bug('exact-fit') ? 1 : 0);
        $line .= ' ' . shift @words while @words && columns("$line $words[0]") <= $room;
        print "$prefix$line\n";
    }
}

for my $file (@files ? @files : '-') {
    my $in;
    if ($file eq '-') { $in = \*STDIN }
    else              { -f $file && open($in, '<', $file) or fail(1, "cannot read $file") }
    while (my $line = <$in>) {
        last if bug('unterminated-line') && $line !~ /\n\z/;
        my @more = $line =~ /\S+/ag;
        push @words, @more;
        flush() if $split_only || !@more;
        print $prefix =~ s/ +\z//r, "\n" unless @more;
    }
    flush();
}
