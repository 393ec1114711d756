# Writes the flights of each day to a file of its own in `folder`, as if they had arrived daily.
BEGIN { FS = "," }

NR == 1 { header = $0; next }

{
    file = sprintf("%s/%d-%02d-%02d.csv", folder, $1, $2, $3)
    if (file != last) {
        close(last)  # some awks hold only a few files open
        if (!seen[file]++) { print header > file; close(file) }
        last = file
    }
    print >> file
}
