# build/tests/benchmarks/elements-benchmark --only ' I420 ' CLIP... > elements.txt
# gnuplot -c tests/benchmarks/elements.gnuplot elements.txt > docs/images/elements.svg
array jobs = ["spottrack model=adaptive", "spotter", "spotter detector=cascade", \
  "spotter ! spoteffect", "spotdetect networks=face", "spotdetect", \
  "spotbackground mode=foreground objects=true", "spotbackground"]
sizes = "320x240 1920x1080 3840x2160"
set terminal svg size 860,340 font 'sans,12' background 'white'
set logscale x
set xrange [1:400]
set xlabel 'times as fast as the stock element, on the worst clip'
set xtics (1, 2, 5, 10, 20, 50, 100, 200)
set yrange [|jobs| - 0.4:-0.6]
set for [i=1:|jobs|] ytics add (jobs[i] i - 1)
set ytics scale 0
set grid xtics ytics
set key outside right
# Rows come worst first.
ratio(i, size) = real(system(sprintf("awk '/^%s I420 %s / {print $NF; exit}' %s", jobs[i], size, ARG1)))
set samples |jobs|
plot for [s=1:words(sizes)] '+' using (ratio(int($0) + 1, word(sizes, s))):0 \
  with points pointtype 3 + 2 * s title word(sizes, s)
