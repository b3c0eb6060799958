from xmlsift.cli import main

main()
