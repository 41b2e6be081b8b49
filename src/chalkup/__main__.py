from chalkup.cli import main

main()
