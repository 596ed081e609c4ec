# Sums a timesheet by project.
use strict;
use warnings;

my $help = <<'END';
Usage: hours [OPTIONS] < TIMESHEET

Sums a timesheet by project, with the longest first. Each line is a date, a duration,
a project and perhaps a note. A negative duration corrects an earlier line.

  2024-03-04 1:30 website new front page

Options:
  --month YYYY-MM  Count only this month
  --round MINUTES  Round each project to the nearest multiple of this
  --top N          List only the first N projects. The total still counts all
  --help           Print this help
END

sub fail {
    my ($status, $message) = @_;
    print STDERR "hours: $message\n";
    exit $status;
}

sub duration {
    my ($minutes) = @_;
    return sprintf '%s%d:%02d', $minutes < 0 ? '-' : '', abs($minutes) / 60, abs($minutes) % 60;
}

sub nearest {
    my ($minutes, $step) = @_;
    return $step * int($minutes / $step + ($minutes < 0 ? -0.5 : 0.5));
}

my %valid = ('--month' => qr/^\d{4}-\d\d\z/, '--round' => qr/^[1-9]\d{0,3}\z/, '--top' => qr/^\d{1,4}\z/);
my %options;
while (defined(my $option = shift @ARGV)) {
    if ($option eq '--help') {
        print $help;
        exit;
    }
    fail(2, "unknown option '$option'") unless $valid{$option};
    my $value = shift(@ARGV) // fail(2, "$option needs a value");
    fail(2, "invalid value '$value' for $option") unless $value =~ $valid{$option};
    $options{$option} = $value;
}

my %minutes;
while (my $line = <STDIN>) {
    next if $line =~ /^\s*(#|\z)/;
    my ($month, $sign, $hours, $rest, $project) = $line =~ /^\s*(\d{4}-\d\d)-\d\d\s+(-?)(\d{1,4}):([0-5]\d)\s+(\S+)/
        or fail(1, "line $.: expected a date, a duration and a project");
    next if defined $options{'--month'} && $month ne $options{'--month'};
    $minutes{$project} += ($sign ? -1 : 1) * ($hours * 60 + $rest);
}

my $total = 0;
for my $project (keys %minutes) {
    $minutes{$project} = nearest($minutes{$project}, $options{'--round'} // 1);
    $total += $minutes{$project};
}

my @projects = sort { $minutes{$b} <=> $minutes{$a} or $a cmp $b } keys %minutes;
splice @projects, $options{'--top'} if defined $options{'--top'} && $options{'--top'} < @projects;
printf "%7s  %s\n", duration($minutes{$_}), $_ for @projects;
printf "%7s  total\n", duration($total);
