from funcarena.cli.main import main

main()
