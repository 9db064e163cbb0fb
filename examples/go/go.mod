module watch-collisions

go 1.19
