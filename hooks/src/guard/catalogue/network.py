"""The network."""

NETWORK_RECORDS = """
curl:
    looks if !@method|@body|@reads
    looks if @method=get|head
    flags -[fsSLkOvIiNgGjJlnqRZ46#] --fail --silent --show-error --location --insecure --compressed --remote-name
    takes -[AcCDemrwxyYz] --user-agent --referer --max-time --connect-timeout --retry --retry-delay --write-out \
--proxy --resolve --cookie-jar --dump-header --output-dir
    uses -H -u -U -E -K -b --header --user --proxy-user --cookie --config --oauth2-bearer --cert --key --cacert \
--netrc-file
    method -X --request
    body -d -F --data --data-binary --data-raw --data-urlencode --data-ascii --json --form --form-string
    address --url
    reads -T --upload-file
    writes -o --output
    also http
    also save_by_name if -O|--remote-name*
    sends
    downloads
wget:
    looks if !@method|@body|@reads
    flags -[cNqrSv] --quiet
    takes -[aeotTUw] --timeout --user-agent
    uses --header --user --password --http-password
    method --method
    body --post-data --body-data
    reads --post-file --body-file
    writes -O -P --output-document --directory-prefix
    also http
    also save_by_name if !@writes
    sends
    downloads
http|https|xh|xhs:
    flags -[bdfFhIjqv] --json --form --follow --verbose --ignore-stdin --check-status
    takes -A -p --auth-type --print --pretty --timeout --verify --proxy --session
    uses -a --auth --cert --cert-key
    body --raw
    writes -o --output
    dry-run --offline
    fields-follow  # the method and the address
    also http
    sends
    downloads
invoke-webrequest invoke-restmethod ps:iwr ps:irm ps:curl ps:wget:
    like (cmdlet)
    address -uri
    method -method
    body -body
    uses -headers
    reads -infile
    writes -outfile
    flags -usebasicparsing
    also http
    sends
    downloads
nc|ncat|netcat|telnet:
    looks if -z
    takes -e -c -w -p --exec --sh-exec
    sends
    downloads
    download-run if -e|-c|--exec|--sh-exec
socat:
    sends
    downloads
    download-run if ... exec:*|system:*
aria2c fetch:
    sends
    downloads
dig nslookup host ping:
    sends
    looks
sftp ftp mail sendmail:
    uses -i -F -o
    sends
"""
