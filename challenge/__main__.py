from challenge.cli.main import main

main()
