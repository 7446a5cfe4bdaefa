// Tells the comments of C++ source from its code and literals.
#ifndef WARPTALLY_SOURCE_COMMENTS_H
#define WARPTALLY_SOURCE_COMMENTS_H

#include "profile/profile.h"

// One line's part of a comment, without the marks around it.
struct comment {
  uint32_t line;
  const char *text; // Within that line, so it does not end in a zero byte.
  size_t length;
  // The lines of the statement that it is in or beside, or else of the next one.
  uint32_t first;
  uint32_t last;
  uint32_t
      body_last; // Where the braces end that the statement leaves open; zero if there are none.
};

typedef LIST(struct comment) comment_list;

comment_list find_comments(struct arena *arena, const struct source *source);

#endif
