# A small HTTP server. The test's own code goes in `answer`. It sets no SO_REUSEADDR, as the simplest servers do not.
use IO::Socket::INET;
use POSIX 'strftime';
$| = 1;
$SIG{PIPE} = 'IGNORE';
our ($method, $path, %header, $body, $client, $count);
my $listener = IO::Socket::INET->new(LocalAddr => "127.0.0.1:$ENV{PORT}", Listen => 9) or die "cannot listen: $!";

sub reply {
    my ($status, $content, @headers) = @_;
    print $client join("\r\n", "HTTP/1.1 $status X", @headers, 'Content-Length: ' . length $content, '', $content);
}
sub json { reply(shift, shift, 'Content-Type: application/json', @_) }
sub date { strftime('%a, %d %b %Y %H:%M:%S GMT', gmtime(time + shift)) }
sub random { join '', 7, map { sprintf '%x', rand 16 } 1 .. 31 }
sub append { open my $file, '>>', shift or die $!; print $file @_ }
sub slurp { open my $file, '<', shift or return ''; local $/; <$file> }

while ($client = $listener->accept) {
    ($method, $path) = split ' ', <$client> or next;
    %header = ();
    while (<$client> =~ /^([^:]+): *(.*?)\r\n/) { $header{ lc $1 } = $2 }
    read $client, $body, $header{'content-length'} // 0;
    $count++;
    print "got $method $path\n";
    answer();
} continue { close $client }
