# Adds up the days whose files are named, one a line, in its input.
BEGIN { FS = OFS = "," }

{
    file = $0
    getline < file  # the header
    getline < file
    close(file)
    days++; flights += $1; cancelled += $2; arrived += $3; late += $4
}

END {
    print "days,flights,cancelled,late_percent"
    print days, flights, cancelled, sprintf("%.1f", arrived ? 100 * late / arrived : 0)
}
