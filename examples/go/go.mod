module tilepath

go 1.22
