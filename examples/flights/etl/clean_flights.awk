# The source quotes no fields, so splitting on commas is safe.
BEGIN { FS = OFS = "," }

NR == 1 {
    for (i = 1; i <= NF; i++) column[$i] = i
    print "date,origin,destination,carrier,cancelled,delay_min"
    next
}

{
    date = sprintf("%d-%02d-%02d", get("year"), get("month"), get("day"))
    cancelled = (get("dep_time") == "")
    print date, get("origin"), get("dest"), get("carrier"), cancelled, get("arr_delay")
}

function get(name) { return $(column[name]) == "NA" ? "" : $(column[name]) }
