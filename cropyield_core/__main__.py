from cropyield_core.cli.main import main

main()
