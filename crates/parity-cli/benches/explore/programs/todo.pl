# Keeps a list of tasks in a file.
use strict;
use warnings;
no warnings 'newline';

sub bug { ($ENV{BUG} // '') eq $_[0] }
sub fail { print STDERR "todo: $_[1]\n"; exit $_[0] }

my $help = <<'END';
Usage: todo [OPTIONS] COMMAND

Commands:
  add TEXT...  Add a task
  list         Print the open tasks
  done ID      Mark a task as done
  remove ID    Delete a task

Options:
  -f, --file FILE  Where the tasks are kept [default: todo.txt]
  -a, --all        With list, print finished tasks too
  -h, --help       Print this help
END

my ($file, $all, @words) = ('todo.txt');
while (defined(my $arg = shift @ARGV)) {
    if    ($arg =~ /^(-h|--help)\z/) { print $help; exit }
    elsif ($arg =~ /^(-f|--file)\z/) { $file = shift(@ARGV) // fail(2, "$arg needs a value") }
    elsif ($arg =~ /^(-a|--all)\z/)  { $all = 1 }
    elsif ($arg =~ /^-./s)           { fail(2, "unknown option $arg") }
    else                             { push @words, $arg }
}
my $command = shift(@words) // fail(2, 'give a command: add, list, done or remove');
fail(2, "unknown command '$command'") if $command !~ /^(add|list|done|remove)\z/;

my %tasks;
if (-e $file || bug('absent-file')) {
    my $in;
    -f $file && open($in, '<', $file) or fail(1, "cannot read $file");
    while (my $line = <$in>) {
        next if $line !~ /\S/;
        my ($id, $mark, $text) = $line =~ /^(\d{1,15}) \[([ x])\] (.*)/ or fail(1, "$file:$.: not a task");
        fail(1, "$file:$.: task $id is there twice") if $tasks{ $id + 0 };
        $tasks{ $id + 0 } = { mark => $mark, text => $text };
    }
}

sub ids { bug('ids-sorted-as-text') ? sort keys %tasks : sort { $a <=> $b } keys %tasks }
sub line { "$_[0] [$tasks{$_[0]}{mark}] $tasks{$_[0]}{text}\n" }

sub save {
    my $mode = bug('no-truncation') && -e $file ? '+<' : '>';
    open my $out, $mode, $file or fail(1, "cannot write $file");
    print $out map { line($_) } ids();
    close $out or fail(1, "cannot write $file");
}

if ($command eq 'list') {
    fail(2, 'list takes no arguments') if @words;
    print map { line($_) } grep { $all || $tasks{$_}{mark} eq ' ' } ids();
}
elsif ($command eq 'add') {
    my $text = join ' ', map { /\S+/ag } @words;
    fail(2, 'add needs a text') if $text eq '';
    my $id = 1 + ((sort { $b <=> $a } keys %tasks)[0] // 0);
    $tasks{$id} = { mark => ' ', text => $text };
    save();
    print "added $id\n";
}
else {
    fail(2, "$command needs one id") if @words != 1 || $words[0] !~ /^\d{1,15}\z/;
    my $id = $words[0] + 0;
    my $task = $tasks{$id} // fail(1, "there is no task $id");
    if ($command eq 'done') { $task->{mark} = 'x' }
    else                    { delete $tasks{$id} }
    save();
    print $command eq 'done' ? 'finished' : 'removed', " $id: $task->{text}\n";
}
