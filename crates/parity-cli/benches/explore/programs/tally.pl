# Sums a column of a CSV file for each value of another.
use strict;
use warnings;
no warnings 'newline';

sub bug { ($ENV{BUG} // '') eq $_[0] }
sub fail { print STDERR "tally: $_[1]\n"; exit $_[0] }

my $help = <<'END';
Usage: tally --by COLUMN [OPTIONS] [FILE]

Counts the rows of a CSV file, or of standard input, for each value of a column.

Options:
  -b, --by COLUMN       The column to group by
  -s, --sum COLUMN      Also sum this column of amounts
  -d, --delimiter CHAR  The field separator [default: ,]
  -t, --total           End with a row for the whole file
  -h, --help            Print this help
END

my ($by, $sum, $total, @files);
my $delimiter = ',';
while (defined(my $arg = shift @ARGV)) {
    my $value = sub { shift(@ARGV) // fail(2, "$arg needs a value") };
    if    ($arg =~ /^(-h|--help)\z/)      { print $help; exit }
    elsif ($arg =~ /^(-b|--by)\z/)        { $by = $value->() }
    elsif ($arg =~ /^(-s|--sum)\z/)       { $sum = $value->() }
    elsif ($arg =~ /^(-d|--delimiter)\z/) { $delimiter = $value->() }
    elsif ($arg =~ /^(-t|--total)\z/)     { $total = 1 }
    elsif ($arg =~ /^-./s)                { fail(2, "unknown option $arg") }
    else                                  { push @files, $arg }
}
fail(2, '--by is required') unless defined $by;
fail(2, 'give at most one file') if @files > 1;
fail(2, 'the delimiter must be one character, and no quote or line end') if $delimiter !~ /^[^"\r\n]\z/;

my $in = \*STDIN;
if (@files && $files[0] ne '-') {
    -f $files[0] && open($in, '<', $files[0]) or fail(1, "cannot read $files[0]");
}
my @lines = <$in>;
my $number = 0;

sub next_row {
    while (defined(my $line = shift @lines)) {
        $number++;
        chomp $line;
        $line =~ s/\r\z// unless bug('carriage-return');
        next if $line eq '';
        my @fields = ('');
        my ($quoted, $previous) = (0, '');
        for my $char (split //, $line) {
            if ($char eq '"') {
                $fields[-1] .= '"' if !$quoted && $previous eq '"' && !bug('doubled-quote');
                $quoted = !$quoted;
            }
            elsif ($char eq $delimiter && !$quoted) { push @fields, '' }
            else                                    { $fields[-1] .= $char }
            $previous = $char;
        }
        fail(1, "line $number: a quote is not closed") if $quoted;
        return \@fields;
    }
    return;
}

sub cents {
    my ($text) = @_;
    return 0 if $text eq '';
    my ($sign, $whole, $part) = $text =~ /^(-?)(\d{1,12})(?:\.(\d\d?))?\z/
        or fail(1, "line $number: '$text' is not an amount");
    return ($sign ? -1 : 1) * ($whole * 100 + substr(($part // '') . '00', 0, 2));
}

sub amount {
    my ($cents) = @_;
    use integer;
    return sprintf '%d.%02d', $cents / 100, $cents % 100 if bug('negative-remainder');
    return sprintf '%s%d.%02d', $cents < 0 ? '-' : '', abs($cents) / 100, abs($cents) % 100;
}

sub print_row {
    print join($delimiter, map { /["\Q$delimiter\E]/ ? '"' . s/"/""/gr . '"' : $_ } @_), "\n";
}

my $header = next_row() // fail(1, 'the input has no header');
my %index = map { $header->[$_] => $_ } 0 .. $#$header;
my @columns = map { $index{$_} // fail(1, "no column is named '$_'") } $by, $sum // ();

my (%rows, %cents, $all_rows, $all_cents);
while (my $row = next_row()) {
    if (bug('short-row') && grep { $_ > $#$row } @columns) {
        print STDERR "panic: index out of range\n";
        exit 101;
    }
    my ($key, $text) = map { $row->[$_] // '' } @columns;
    my $cents = cents($text // '');
    $_++ for $rows{$key}, $all_rows;
    $_ += $cents for $cents{$key}, $all_cents;
}
print_row($by, 'rows', $sum // ());
print_row($_, $rows{$_}, defined $sum ? amount($cents{$_}) : ()) for sort keys %rows;
print_row('total', $all_rows // 0, defined $sum ? amount($all_cents // 0) : ()) if $total;
