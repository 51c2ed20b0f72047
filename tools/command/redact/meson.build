command_sources += files(
  'contact_sheet.cpp',
  'decoded_footage.cpp',
  'first_pass.cpp',
  'folder.cpp',
  'one_file.cpp',
  'request.cpp',
  'review_report.cpp',
  'sparing.cpp',
)
