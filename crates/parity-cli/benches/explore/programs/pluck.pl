# Prints one value of a JSON document.
use strict;
use warnings;
no warnings 'newline';

sub bug { ($ENV{BUG} // '') eq $_[0] }
sub fail { print STDERR "pluck: $_[1]\n"; exit $_[0] }

my $help = <<'END';
Usage: pluck [OPTIONS] PATH [FILE]

Prints the value at PATH in a JSON file, or in standard input.
A path is keys and indexes between dots, such as users.0.name. A lone dot is the whole document.

Options:
  -r, --raw           Print a string without quotes
  -k, --keys          Print the keys of an object, one a line
  -d, --default TEXT  Print this if the value is absent or null
  -h, --help          Print this help
END

my ($raw, $keys, $default, @words);
while (defined(my $arg = shift @ARGV)) {
    if    ($arg =~ /^(-h|--help)\z/)    { print $help; exit }
    elsif ($arg =~ /^(-r|--raw)\z/)     { $raw = 1 }
    elsif ($arg =~ /^(-k|--keys)\z/)    { $keys = 1 }
    elsif ($arg =~ /^(-d|--default)\z/) { $default = shift(@ARGV) // fail(2, "$arg needs a value") }
    elsif ($arg =~ /^-./s)              { fail(2, "unknown option $arg") }
    else                                { push @words, $arg }
}
fail(2, 'give a path and at most one file') if @words < 1 || @words > 2;
my ($path, $file) = @words;

my $in = \*STDIN;
if (defined $file && $file ne '-') {
    -f $file && open($in, '<', $file) or fail(1, "cannot read $file");
}
my $json = join '', <$in>;
utf8::decode($json) && $json !~ /[^\0-\x{D7FF}\x{E000}-\x{10FFFF}]/ or fail(1, 'the input is not UTF-8');

my %unescaped = ('"', '"', '\\', '\\', '/', '/', b => "\b", f => "\f", n => "\n", r => "\r", t => "\t");
my %escaped = reverse %unescaped;

sub invalid { fail(1, 'invalid JSON at character ' . (pos($json) // 0)) }
sub take { $json =~ /\G[ \t\r\n]+/gc; scalar $json =~ /\G\Q$_[0]\E/gc }

sub parse_string {
    my $text = '';
    until ($json =~ /\G"/gc) {
        if    ($json =~ /\G([^"\\\0-\x1f]+)/gc) { $text .= $1 }
        elsif ($json =~ /\G\\(["\\\/bfnrt])/gc) { $text .= $unescaped{$1} }
        elsif ($json =~ /\G\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})/agc) {
            $text .= chr(0x10000 + (hex($1) - 0xD800) * 0x400 + hex($2) - 0xDC00);
        }
        elsif ($json =~ /\G\\u(?![dD][89a-fA-F])([[:xdigit:]]{4})/agc) { $text .= chr hex $1 }
        else { invalid() }
    }
    return $text;
}

# A string is a plain scalar. A number, true, false or null is a reference to its text.
sub parse_value {
    my ($depth) = @_;
    fail(1, 'the input is nested too deeply') if $depth > 64;
    return parse_string() if take('"');
    if (take('[')) {
        my @items;
        return [] if take(']');
        do { push @items, parse_value($depth + 1) } while take(',');
        return take(']') ? \@items : invalid();
    }
    if (take('{')) {
        my %members;
        return {} if take('}');
        do {
            my $key = take('"') ? parse_string() : invalid();
            $members{$key} = take(':') ? parse_value($depth + 1) : invalid();
        } while take(',');
        return take('}') ? \%members : invalid();
    }
    $json =~ /\G(true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?)/agc or invalid();
    my $text = $1;
    $text = sprintf '%.0f', unpack 'd', pack 'd', $text if bug('integer-as-double') && $text =~ /^-?[1-9]\d*\z/;
    return \$text;
}

sub encode {
    my ($value) = @_;
    return $$value if ref $value eq 'SCALAR';
    return '[' . join(',', map { encode($_) } @$value) . ']' if ref $value eq 'ARRAY';
    return '{' . join(',', map { encode($_) . ':' . encode($value->{$_}) } sort keys %$value) . '}' if ref $value;
    my $special = bug('html-escapes') ? qr/["\\\0-\x1f<>&]/ : qr/["\\\0-\x1f]/;
    return '"' . $value =~ s/($special)/'\\' . ($escaped{$1} \/\/ sprintf 'u%04x', ord $1)/ger . '"';
}

my $value = parse_value(0);
invalid() if $json =~ /\G[ \t\r\n]*[^ \t\r\n]/;

for my $step (grep { length } split /\./, $path) {
    utf8::decode($step);
    $value = ref $value eq 'HASH' ? $value->{$step}
        : ref $value eq 'ARRAY' && $step =~ /^\d{1,9}\z/a ? $value->[$step]
        : undef;
}

my $absent = bug('falsy-default') ? qr/^(null|false|0|"")\z/ : qr/^null\z/;
if (defined $default && (!defined $value || encode($value) =~ $absent)) {
    print "$default\n";
    exit;
}
fail(3, "nothing is at $path") unless defined $value;
fail(3, "$path is not an object") if $keys && ref $value ne 'HASH';
for my $line ($keys ? sort keys %$value : $raw && !ref $value ? $value : encode($value)) {
    utf8::encode(my $bytes = $line);
    print "$bytes\n";
}
