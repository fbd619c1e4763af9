/* setup.py has MSVC read this before every file. Before Visual Studio 2022, /fp:precise may fuse
   multiplies with adds, and no option short of the slow /fp:strict forbids it. */
#pragma fp_contract(off)
