# From one day's cleaned flights to one row. A flight that never arrived has no delay.
BEGIN { FS = OFS = "," }

NR > 1 {
    flights++
    cancelled += $5
    arrived += ($6 != "")
    late += ($6 != "" && $6 >= 15)
}

END {
    print "flights,cancelled,arrived,late"
    print flights + 0, cancelled + 0, arrived + 0, late + 0
}
