# SPDX-License-Identifier: LGPL-2.1-or-later
# Plots the paper's Figure 9a for docs/particle-filter.md. From the top of the tree, after a build:
#   gnuplot -c tests/benchmarks/filter.gnuplot [FOLDER]

set datafile separator ','
set table $errors separator comma
plot '< build/tests/benchmarks/filter-benchmark --particles ' . ARG1 using 1:2:3:4:5 with table
unset table

set terminal svg size 560,320 font 'sans,12' background 'white'
set output 'docs/images/particles.svg'
set border 3
set tics nomirror
set grid ytics linecolor '#dddddd'
set logscale x 2
set xrange [5:1280]
set xtics 5, 2
set yrange [0:*]
set xlabel 'particles'
set ylabel 'rms error, % of the target''s size'
set style data lines
plot $errors using 1:3 title 'color' linecolor '#d55e00' linewidth 2, \
  '' using 1:2 title 'hog' linecolor '#0072b2' linewidth 2, \
  '' using 1:4 title 'fused' linecolor '#e69f00' linewidth 2, \
  '' using 1:5 title 'adaptive' linecolor '#009e73' linewidth 2
