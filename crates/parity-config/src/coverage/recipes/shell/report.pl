# Prints bash's traces as LCOV, with the scripts that no run loaded.
use strict;
use warnings;
use Cwd 'abs_path';
use File::Spec;

my (%hits, %real);
for my $trace (glob "'$ENV{COVERAGE_DIR}'/*/*.trace") {
    open my $lines, '<', $trace or die "$trace: $!";
    while (<$lines>) {
        my ($start, $name, $folder, $line, $word) = /\+\037([^\037]*)\037([^\037]+)\037([^\037]*)\037(\d+)\037'?(\w*)/ or next;
        $real{"$start\0$name"} //= (grep { -f } map { File::Spec->rel2abs($name, $_) } $folder, $start)[0];
        $hits{ $real{"$start\0$name"} // next }{$line}{$word} = 1;
    }
}
open my $sources, '<', $ENV{COVERAGE_SOURCES} or die $!;
while (my $name = <$sources>) {
    chomp $name;
    open my $file, '<', $name or next;
    read $file, my $start, 80;
    $hits{$name} //= {} if $name =~ /\.(ba)?sh$/ || $start =~ /\A#!.*\bbash\b/;
}
print_file($_, $hits{$_}) for sort keys %hits;

# Bash does not say which lines hold commands. This gives [first line, last line, code] for each command, which quotes,
# a backslash or a here-document may spread over several lines.
sub commands {
    my ($text) = @_;
    my ($line, $first, $code, @open, @documents, @commands) = (1, 1, '');
    while ((pos($text) // 0) < length $text) {
        my ($inside, $from) = ($open[-1] // '', pos($text) // 0);
        if ($text =~ /\G\\./gcs) { }
        elsif ($text =~ /\G(\$\(|\$\{)/gc) { push @open, $1 eq '$(' ? ')' : '}' }
        elsif ($inside && $text =~ /\G\Q$inside\E/gc) { pop @open }
        elsif ($inside eq '"') { $text =~ /\G./gcs }
        elsif ($text =~ /\G"/gc) { push @open, '"' }
        elsif ($text =~ /\G(?:\$'(?:\\.|[^'\\])*'|'[^']*'|`[^`]*`|<<<|\(\([^\n]*?\)\))/gcs) { }
        elsif ($inside eq '}') { $text =~ /\G./gcs }
        elsif ($text =~ /\G(?<![^\s;])#.*/gc) { next }
        elsif ($text =~ /\G(?:=\(|(?(?{ $inside })\(|(?!)))/gc) { push @open, ')' }
        elsif ($text =~ /\G<<-?\s*\\?(['"]?)([\w.-]+)\1/gc) { push @documents, $2 }
        elsif ($text =~ /\G\n/gc) {
            $text =~ /\G.*?^\t*\Q$_\E$ \n?/gcmsx for splice @documents;
            if (!@open) {
                $line += substr($text, $from, pos($text) - $from) =~ tr/\n//;
                push @commands, [$first, $line - 1, $code];
                ($first, $code) = ($line, '');
                next;
            }
        }
        else { $text =~ /\G(?:\w+|.)/gcs }
        my $token = substr $text, $from, pos($text) - $from;
        $line += $token =~ tr/\n//;
        $code .= $token;
    }
    return @commands;
}

# What `eval` or a trap runs has line numbers of its own, so a trace counts only if it can be of this command.
sub has_run {
    my ($hits, $first, $last, $code) = @_;
    my $is_computed = $code =~ /(?:^|[;&|(){`!]|=\S*\s|\b(?:if|then|elif|else|while|until|do|time)\s)\s*"?(?:\$|`|~)/m;
    return scalar grep { $is_computed || index($code, $_) >= 0 } map { keys %{ $hits->{$_} // {} } } $first .. $last;
}

sub print_file {
    my ($name, $hits) = @_;
    open my $file, '<', $name or die "$name: $!";
    my @commands = commands(do { local $/; <$file> } . "\n");
    print 'SF:', abs_path($name), "\n";
    for my $index (0 .. $#commands) {
        my ($first, $last, $code) = @{ $commands[$index] };
        if ($code =~ s/^(\s*)(?:function\s+([^\s(){}]+)\s*(?:\(\s*\))?|([^\s(){}=]+)\s*\(\s*\))//) {
            my ($indent, $function) = ($1, $2 // $3);
            my $end = $index;
            $end++ while $end < $#commands && $code !~ /[})]\s*$/ && $commands[$end][2] !~ /^$indent[})]/;
            my $calls = grep { has_run($hits, @$_) } @commands[$index .. $end];
            print "FNL:$first,$first,$commands[$end][1]\nFNA:$first,$calls,$function\n";
        }
        # These words, the patterns of a `case` and a redirection after a block are never traced.
        $code =~ s/^\s*\(?(?:"[^"]*"|'[^']*'|\\.|[^\s()]|\s*\|(?:\s|\\\n)*)+\)//s;
        $code =~ s/^\s*(?:done|fi|esac|\}|\))\s*\d*[<>].*//s;
        $code =~ s/(?<![^\s;])(?:if|then|else|fi|while|until|do|done|esac)(?![^\s;])|[\s;&|(){}]//g;
        my $count = has_run($hits, @{ $commands[$index] });
        print "DA:$first,$count\n" if $count || length $code;
    }
    print "end_of_record\n";
}
