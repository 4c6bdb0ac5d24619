from sitr.ui.cli import main

main()
