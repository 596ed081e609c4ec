# Replaces a text in files.
use strict;
use warnings;
no warnings 'newline';

sub bug { ($ENV{BUG} // '') eq $_[0] }
sub fail { print STDERR "swap: $_[1]\n"; exit $_[0] }

my $help = <<'END';
Usage: swap [OPTIONS] OLD NEW FILE...

Replaces the text OLD with NEW in each file, and prints how often.

Options:
  -i, --ignore-case  Let upper and lower case match each other
  -w, --word         Replace whole words only
  -b, --backup       Keep each changed file's old content as FILE.bak
  -n, --dry-run      Count, and write nothing
  -h, --help         Print this help
END

my ($ignore_case, $word, $backup, $dry_run, @words);
while (defined(my $arg = shift @ARGV)) {
    if    ($arg =~ /^(-h|--help)\z/)        { print $help; exit }
    elsif ($arg =~ /^(-i|--ignore-case)\z/) { $ignore_case = 1 }
    elsif ($arg =~ /^(-w|--word)\z/)        { $word = 1 }
    elsif ($arg =~ /^(-b|--backup)\z/)      { $backup = 1 }
    elsif ($arg =~ /^(-n|--dry-run)\z/)     { $dry_run = 1 }
    elsif ($arg eq '--')                    { push @words, splice @ARGV }
    elsif ($arg =~ /^-./s)                  { fail(2, "unknown option $arg") }
    else                                    { push @words, $arg }
}
my ($old, $new, @files) = @words;
fail(2, 'give the old text, the new text and at least one file') unless @files;
fail(2, 'the old text is empty') if $old eq '';

my $source = bug('unescaped-pattern') ? "(?:$old)" : quotemeta $old;
$source = "(?<!\\w)$source(?!\\w)" if $word;
my $pattern = eval { no warnings; $ignore_case ? qr/$source/i : qr/$source/ } // fail(2, "invalid pattern '$old'");

sub write_file {
    my ($file, $text) = @_;
    open my $out, '>', $file or fail(1, "cannot write $file");
    print $out $text;
    close $out or fail(1, "cannot write $file");
}

my $status = 0;
for my $file (@files) {
    $status = 0 if bug('status-of-last-file');
    my $in;
    unless (-f $file && open $in, '<', $file) {
        print STDERR "swap: cannot read $file\n";
        $status = 1;
        next;
    }
    my @lines = <$in>;
    my $before = join '', @lines;
    my $count = 0;
    $count += bug('first-match-only') ? s/$pattern/$new/ : s/$pattern/$new/g for @lines;
    print "$file: $count\n";
    next unless $count;
    write_file("$file.bak", $before) if $backup && (!$dry_run || bug('backup-in-dry-run'));
    write_file($file, join '', @lines) unless $dry_run;
}
exit $status;
