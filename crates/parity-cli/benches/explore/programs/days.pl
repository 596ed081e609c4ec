# Does arithmetic on dates.
use strict;
use warnings;

sub bug { ($ENV{BUG} // '') eq $_[0] }
sub fail { print STDERR "days: $_[1]\n"; exit $_[0] }

my $help = <<'END';
Usage: days add DATE COUNT [OPTIONS]
       days between DATE DATE

Adds to a date, or counts the days from one date to another. A date is YYYY-MM-DD.

Options:
  -u, --unit UNIT  What COUNT counts: days, weeks, months or years [default: days]
  -w, --weekday    Print the day of the week too
  -h, --help       Print this help
END

my ($unit, $weekday, @words) = ('days');
my $option = bug('negative-as-option') ? qr/^-./s : qr/^-\D/;
while (defined(my $arg = shift @ARGV)) {
    if    ($arg =~ /^(-h|--help)\z/)    { print $help; exit }
    elsif ($arg =~ /^(-u|--unit)\z/)    { $unit = shift(@ARGV) // fail(2, "$arg needs a value") }
    elsif ($arg =~ /^(-w|--weekday)\z/) { $weekday = 1 }
    elsif ($arg =~ $option)             { fail(2, "unknown option $arg") }
    else                                { push @words, $arg }
}
fail(2, "unknown unit '$unit'") if $unit !~ /^(days|weeks|months|years)\z/;
my $command = shift(@words) // fail(2, 'give a command: add or between');
fail(2, "unknown command '$command'") if $command !~ /^(add|between)\z/;
fail(2, "$command takes two arguments") if @words != 2;

sub month_length {
    my ($year, $month) = @_;
    my $leap = $year % 4 == 0 && ($year % 100 != 0 || $year % 400 == 0);
    return (31, $leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[ $month - 1 ];
}

sub parse_date {
    my ($year, $month, $day) = $_[0] =~ /^(\d{4})-(\d\d)-(\d\d)\z/;
    fail(1, "invalid date '$_[0]'")
        if !defined $year || $year < 1 || $month < 1 || $month > 12 || $day < 1 || $day > month_length($year, $month);
    return ($year, $month, $day);
}

# The first of January of the year 1, a Monday, is day 1.
sub day_number {
    my ($year, $month, $day) = @_;
    $day += month_length($year, $_) for 1 .. $month - 1;
    $year--;
    return $day + 365 * $year + int($year / 4) - int($year / 100) + int($year / 400);
}

if ($command eq 'between') {
    my ($from, $to) = map { day_number(parse_date($_)) } @words;
    print $to - $from, "\n";
    exit;
}

my ($year, $month, $day) = parse_date($words[0]);
my ($sign, $count) = $words[1] =~ /^([-+]?)(\d{1,9})\z/ or fail(1, "invalid count '$words[1]'");
if (bug('leading-zero-is-octal') && $count =~ /^0/) {
    $count = $count =~ /[89]/ ? fail(1, "invalid count '$words[1]'") : oct $count;
}
$count *= $sign eq '-' ? -1 : 1;

if ($unit eq 'months' || $unit eq 'years') {
    my $months = $year * 12 + $month - 1 + $count * ($unit eq 'years' ? 12 : 1);
    fail(1, 'the result is out of range') if $months < 12;
    ($year, $month) = (int($months / 12), $months % 12 + 1);
    my $last = month_length($year, $month);
    $day = $last if $day > $last && !bug('month-overflow');
}
else { $day += $count * ($unit eq 'weeks' ? 7 : 1) }

my $number = day_number($year, $month, $day);
fail(1, 'the result is out of range') if $number < 1 || $number > day_number(9999, 12, 31);
($year, $month) = (int($number / 366) || 1, 1);
$year++ while day_number($year + 1, 1, 1) <= $number;
$month++ while $month < 12 && day_number($year, $month + 1, 1) <= $number;
printf '%04d-%02d-%02d', $year, $month, $number - day_number($year, $month, 0);
print ' ', (qw(Sunday Monday Tuesday Wednesday Thursday Friday Saturday))[ $number % 7 ] if $weekday;
print "\n";
