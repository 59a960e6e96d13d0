from enactive.cli.main import main

main()
