from interloom.cli import main

main()
