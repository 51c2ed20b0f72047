# SPDX-License-Identifier: LGPL-2.1-or-later
# Plots each cascade's speed-up for docs/benchmarks.md. From the top of the tree:
#   build/tests/benchmarks/cascade-benchmark --all CLIP... > avx512.txt
#   build/tests/benchmarks/cascade-benchmark --all --avx2 CLIP... > avx2.txt
#   gnuplot -c tests/benchmarks/cascades.gnuplot avx512.txt avx2.txt

stats ARG1 using 2 nooutput
mean = STATS_columns

set terminal svg size 720,520 font 'sans,12' background 'white' noenhanced
set output 'docs/images/cascades.svg'
set border 3
set tics nomirror
set ytics scale 0
set grid xtics linecolor '#dddddd' dashtype solid
set key bottom right samplen 2
set style fill solid noborder
set xlabel 'times the speed of OpenCV 4.6'
set xrange [0:*]
set yrange [STATS_records - 0.4:-0.6]
plot ARG1 using (0):0:(0):mean:($0 - 0.38):0:ytic(1) with boxxyerror linecolor '#0072b2' title 'AVX-512', \
     ARG2 using (0):0:(0):mean:0:($0 + 0.38) with boxxyerror linecolor '#e69f00' title 'AVX2'
