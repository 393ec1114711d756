# The source quotes no fields, so splitting on commas is safe.
BEGIN { FS = OFS = "," }

NR == 1 {
    for (i = 1; i <= NF; i++) column[$i] = i
    print "date,origin,wind_mph,precipitation_in,visibility_mi"
    next
}

{
    date = sprintf("%d-%02d-%02d", get("year"), get("month"), get("day"))
    print date, get("origin"), get("wind_speed"), get("precip"), get("visib")
}

function get(name) { return $(column[name]) == "NA" ? "" : $(column[name]) }
