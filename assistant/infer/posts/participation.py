"""Who posted and who voted, before anything is known about the game."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from assistant.model.commands import Command
from assistant.model.post import Post
from assistant.model.schema.fields import MAX_NAME
from assistant.model.schema.vote_style import Styles
from assistant.model.text import same_key
from assistant.reading.voting.commands import read_commands


class Participation:
    def __init__(self, posts: Sequence[Post], signups: bool, style: Styles = ()) -> None:
        self.posts = posts
        self.commands: dict[str, Command] = {}
        """The last clear vote or signup of each post that has one, by post id."""
        self._by: defaultdict[str, list[Post]] = defaultdict(list)
        authors = {same_key(post.author) for post in posts} if style else set()
        for post in posts:
            self._by[same_key(post.author)].append(post)
            for command in read_commands(post.html, signups=signups, style=style):
                is_meant = command.firm or (style and same_key(command.name) in authors)
                if command.kind != "unvote" and is_meant and not command.doubt:
                    self.commands[post.id] = command

    @property
    def authors(self) -> list[str]:
        """In the order of their first posts."""
        return [posts[0].author for key, posts in self._by.items() if 0 < len(key) <= MAX_NAME]

    def posts_by(self, account: str) -> list[Post]:
        return self._by.get(same_key(account), [])

    def votes_by(self, account: str) -> list[Post]:
        return [post for post in self.posts_by(account) if post.id in self.commands]

    def index_after(self, number: int) -> int:
        return bisect_right(self.posts, number, key=lambda post: post.number)

    def between(self, after: int, before: int) -> Sequence[Post]:
        return self.posts[self.index_after(after) : bisect_right(self.posts, before - 1, key=lambda post: post.number)]
