#!/usr/bin/env bash
set -euo pipefail

echo date,airport,mean_wind_mph
# sed reads to the end, whereas head would close the pipe on sort and fail the job.
tail -n +2 "$1" | cut -d, -f1-3 | LC_ALL=C sort -t, -k3,3nr -k1,2 | sed -n 1,5p
